package dev.berth.engine.finding;

import dev.berth.engine.source.Change;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.Words;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that Ray would leave unsaid.
 *
 * @param subject tells apart the findings of one rule and workload, and survives an edit elsewhere in the file
 * @param message all of it in sentences
 * @param gist the same, to read at a glance
 */
public record Finding(
        Rule rule,
        Severity severity,
        @Nullable String workload,
        String subject,
        String message,
        Location location,
        List<Remedy> remedies,
        Gist gist) {
    /** Without a gist of its own, the rule's summary is the cause, and the whole message follows it. */
    public Finding(
            Rule rule,
            Severity severity,
            @Nullable String workload,
            String subject,
            String message,
            Location location,
            List<Remedy> remedies) {
        this(
                rule,
                severity,
                workload,
                subject,
                message,
                location,
                remedies,
                new Gist(rule.cause(), List.of(), message));
    }
    /** What stays equal when the same fault is found in an edited file. */
    public record Identity(Rule rule, @Nullable String workload, String subject) {}

    public Identity identity() {
        return new Identity(rule, workload, subject);
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    public Finding of(String owner) {
        return new Finding(rule, severity, owner, subject, message, location, remedies, gist);
    }

    public Finding as(Severity other) {
        return new Finding(rule, other, workload, subject, message, location, remedies, gist);
    }

    public Finding about(Object other) {
        return new Finding(rule, severity, workload, other.toString(), message, location, remedies, gist);
    }

    public Finding at(Location other) {
        return new Finding(rule, severity, workload, subject, message, other, remedies, gist);
    }

    /** Gives it a gist, which must say what the message says so far. Sentences that are added later go into both. */
    public Finding inShort(Gist own) {
        return new Finding(rule, severity, workload, subject, message, location, remedies, own);
    }

    /** The gist for a place that does not say whose finding it is. */
    public Gist gistWithWorkload() {
        Stream<Gist.Fact> owner = Stream.ofNullable(isGistWhole() ? null : workload)
                .map(name -> new Gist.Fact("Workload", Words.code(name)));
        return new Gist(
                gist.cause(), Stream.concat(owner, gist.evidence().stream()).toList(), gist.advice());
    }

    /** Whether the gist holds the message word for word. */
    public boolean isGistWhole() {
        return gist.advice().equals(message);
    }

    public Finding adding(String sentence) {
        return sentence.isEmpty()
                ? this
                : new Finding(
                        rule,
                        severity,
                        workload,
                        subject,
                        message + " " + sentence,
                        location,
                        remedies,
                        gist.advising(sentence));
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
                Stream.concat(remedies.stream(), more.stream()).toList(),
                gist);
    }
}
