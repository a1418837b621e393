package dev.berth.engine.finding;

import dev.berth.engine.source.Change;
import dev.berth.engine.source.Location;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that Ray would leave unsaid.
 *
 * @param subject tells apart the findings of one rule and workload, and survives an edit elsewhere in the file
 */
public record Finding(
        Rule rule,
        Severity severity,
        @Nullable String workload,
        String subject,
        String message,
        Location location,
        List<Remedy> remedies) {
    /** What stays equal when the same fault is found in an edited file. */
    public record Identity(Rule rule, @Nullable String workload, String subject) {}

    public Identity identity() {
        return new Identity(rule, workload, subject);
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    public Finding of(String owner) {
        return new Finding(rule, severity, owner, subject, message, location, remedies);
    }

    public Finding about(Object other) {
        return new Finding(rule, severity, workload, other.toString(), message, location, remedies);
    }

    public Finding adding(String sentence) {
        return sentence.isEmpty()
                ? this
                : new Finding(rule, severity, workload, subject, message + " " + sentence, location, remedies);
    }

    public Finding curedBy(String title, Change... changes) {
        return curedBy(new Remedy(title, changes));
    }

    public Finding curedBy(Remedy remedy) {
        return curedBy(List.of(remedy));
    }

    public Finding curedBy(List<Remedy> more) {
        return new Finding(
                rule,
                severity,
                workload,
                subject,
                message,
                location,
                Stream.concat(remedies.stream(), more.stream()).toList());
    }
}
