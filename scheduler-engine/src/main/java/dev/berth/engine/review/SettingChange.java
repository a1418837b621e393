package dev.berth.engine.review;

import org.jspecify.annotations.Nullable;
import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNull;

/**
 * One setting whose value differs between two scenarios.
 *
 * @param setting its name; empty if the whole subject is new or removed, and the value is then a summary of it
 * @param before null if it was not set
 * @param after null if it is not set any more
 */
public record SettingChange(Subject subject, String setting, @Nullable String before, @Nullable String after) {
    /** Stands for a value that is never shown, because it may hold a secret. */
    static final String HIDDEN = "(not shown)";

    boolean isWholeSubject() { return setting.isEmpty(); }

    /** Returns a phrase such as "`maxReplicas` 40 → 6", without the subject. */
    public String describe() {
        if (isWholeSubject()) {
            return before == null ? "new, with " + code(requireNonNull(after)) : "removed";
        }
        if (HIDDEN.equals(before) || HIDDEN.equals(after)) {
            return code(setting) + " changed";
        }
        return code(setting) + " " + shown(before) + " → " + shown(after);
    }

    private static String shown(@Nullable String value) {
        if (value == null) { return "not set"; }
        return value.matches("[\\d.]+") ? value : quote(value);
    }
}
