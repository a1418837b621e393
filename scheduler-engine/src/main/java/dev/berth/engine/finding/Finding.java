package dev.berth.engine.finding;

import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.text.Location;
import dev.berth.engine.wording.Words;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that Ray would leave unsaid.
 *
 * @param subject tells apart the findings of one rule and workload, and survives an edit elsewhere in the file
 * @param message all of it in sentences
 * @param summary the same, to read at a glance
 */
public record Finding(
        RuleId rule,
        Severity severity,
        @Nullable String workload,
        String subject,
        String message,
        Location location,
        List<Remedy> remedies,
        FindingSummary summary) {
    /** Without a gist of its own, the rule's summary is the cause, and the whole message follows it. */
    public Finding(
            RuleId rule,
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
                new FindingSummary(rule.cause(), List.of(), message));
    }
    /** What stays equal when the same fault is found in an edited file. */
    public record Identity(RuleId rule, @Nullable String workload, String subject) {}

    public Identity identity() {
        return new Identity(rule, workload, subject);
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    public Finding of(String owner) {
        return new Finding(rule, severity, owner, subject, message, location, remedies, summary);
    }

    public Finding as(Severity other) {
        return new Finding(rule, other, workload, subject, message, location, remedies, summary);
    }

    public Finding about(Object other) {
        return new Finding(rule, severity, workload, other.toString(), message, location, remedies, summary);
    }

    public Finding at(Location other) {
        return new Finding(rule, severity, workload, subject, message, other, remedies, summary);
    }

    /** Gives it a gist, which must say what the message says so far. Sentences that are added later go into both. */
    public Finding summarisedAs(FindingSummary own) {
        return new Finding(rule, severity, workload, subject, message, location, remedies, own);
    }

    /** The gist for a place that does not say whose finding it is. */
    public FindingSummary summaryWithWorkload() {
        Stream<FindingSummary.Fact> owner = Stream.ofNullable(summaryHoldsMessage() ? null : workload)
                .map(name -> new FindingSummary.Fact("Workload", Words.code(name)));
        return new FindingSummary(
                summary.cause(),
                Stream.concat(owner, summary.evidence().stream()).toList(),
                summary.advice());
    }

    /** Whether the gist holds the message word for word. */
    public boolean summaryHoldsMessage() {
        return summary.advice().equals(message);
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
                        summary.advising(sentence));
    }

    public Finding curedBy(String title, SourceChange... changes) {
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
                summary);
    }
}
