package dev.berth.views.state.planning;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.Location;
import org.jspecify.annotations.Nullable;

/** What is wrong at one place, as the gutter, the Inspector and the table all show it. Without a finding, the text has no plan. */
public record Problem(
        Severity severity,
        FindingSummary summary,
        String message,
        Location location,
        @Nullable Finding finding) {
    public Problem(Finding finding) {
        this(finding, finding.summary());
    }

    public Problem(Finding finding, FindingSummary summary) {
        this(finding.severity(), summary, finding.message(), finding.location(), finding);
    }

    static Problem of(InputException refusal) {
        String message = String.valueOf(refusal.getMessage());
        return new Problem(
                Severity.ERROR, FindingSummary.of("No plan").advising(message), message, refusal.location(), null);
    }

    public String rule() {
        return finding == null ? "invalid-input" : finding.rule().id();
    }

    public Finding.@Nullable Identity identity() {
        return finding == null ? null : finding.identity();
    }
}
