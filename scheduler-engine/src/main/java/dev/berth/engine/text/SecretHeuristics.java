package dev.berth.engine.text;

import dev.berth.engine.wording.Words;
import java.util.regex.Pattern;

/**
 * Guesses whether a file name or a line may hold a secret, so that edits avoid it and diffs do not show it. When in
 * doubt, it reports a possible secret.
 */
public final class SecretHeuristics {
    private static final Pattern FILE_NAME =
            Pattern.compile("(?i)secret|credential|password|token|sops|vault|private|\\.enc\\.");
    private static final Pattern SECRET_MARKER = Pattern.compile(
            "(?i:secret|token(?!iz|s\\b)|passw|passphrase|pwd|credential|(api|access|private|license).?key|_key\\b|auth|bearer|dsn|webhook)"
                    // Also match credentials in a URL (user@host), and a long run of letters and digits such as a key.
                    + "|://[^/\\s]*@|(?=[\\w+=]{20})(?=[\\w+=]*\\d)[\\w+=]{20}");

    /** Matches a line that assigns a value to a variable or passes an option, in a manifest, a command or a program. */
    private static final Pattern VARIABLE_ASSIGNMENT = Pattern.compile(
            "\\bvalue\"?:|\\benv(_vars)?\"?: *\\S|\\b[A-Z][A-Z0-9_]{3,}\"?\\s*[:=]\\s*[^\\d\\s]|^\\s*[\\w.]+\\s*=\\s*[a-z]?[\"']|\\s--\\w");

    private static final Pattern BARE_KEY_OR_NUMBER =
            Pattern.compile("[\\s-]*([\\w./-]+:\\s*(\"?\\d{1,3}\"?|true|false|\\{}|\\[])?)?\\s*");
    private static final Pattern PLACEMENT_ENTRY = Pattern.compile(
            "[\\s-]*(groupName|name|kind|apiVersion|rayVersion|version|image|labels|rayLabels|nodeSelector|resources|limits|requests|cpu|memory|count|bundles|strategy"
                    + "|\\w*label_selectors?|fallback_strategy|num_\\w+|(min|max)(Replicas|_workers)|[\\w.]+/[\\w.-]+):.*\\s*");
    private static final Pattern CODE_WITHOUT_TEXT = Pattern.compile(
            "[^\"'#{:]*\\([^\"'#{:]*:?\\s*|\\s*[)\\]}],?\\s*|\\s*(import|from|class|pass|return) [^\"'#]*");

    private SecretHeuristics() {}

    public static boolean isSecretFileName(String file) {
        return FILE_NAME.matcher(Words.fileName(file)).find();
    }

    public static boolean mayContainSecret(String text) {
        return SECRET_MARKER.matcher(text).find();
    }

    /** Returns whether an unchanged line may hold a secret, and so must not appear as context in a diff. */
    public static boolean mayHoldSecretOnLine(String line) {
        return !BARE_KEY_OR_NUMBER.matcher(line).matches()
                && (mayContainSecret(line) || (VARIABLE_ASSIGNMENT.matcher(line).find() && !isKnownSafeLine(line)));
    }

    /**
     * Returns whether a line is of a kind known to hold no secret: a bare key, a small number, a scheduling field, or
     * code without string literals.
     */
    public static boolean isKnownSafeLine(String line) {
        return BARE_KEY_OR_NUMBER.matcher(line).matches()
                || (!mayContainSecret(line)
                        && !line.matches("(?s).*\\b(value|env\\w*)\"?:.*")
                        && (PLACEMENT_ENTRY.matcher(line).matches()
                                || CODE_WITHOUT_TEXT.matcher(line).matches()));
    }
}
