package dev.berth.engine.text;

import dev.berth.engine.wording.Words;
import java.util.regex.Pattern;

/** Tells the text that may hold a secret, so that an edit keeps away from it and a diff does not show it. It errs towards "may". */
public final class SecretHeuristics {
    private static final Pattern FILE_NAME =
            Pattern.compile("(?i)secret|credential|password|token|sops|vault|private|\\.enc\\.");
    private static final Pattern SIGN = Pattern.compile(
            "(?i:secret|token(?!iz|s\\b)|passw|passphrase|pwd|credential|(api|access|private|license).?key|_key\\b|auth|bearer|dsn|webhook)"
                    // A user in an address, or a long run of letters and digits.
                    + "|://[^/\\s]*@|(?=[\\w+=]{20})(?=[\\w+=]*\\d)[\\w+=]{20}");

    /** A line that gives a variable its value, in a manifest, a command or a program. */
    private static final Pattern VARIABLE = Pattern.compile(
            "\\bvalue\"?:|\\benv(_vars)?\"?: *\\S|\\b[A-Z][A-Z0-9_]{3,}\"?\\s*[:=]\\s*[^\\d\\s]|^\\s*[\\w.]+\\s*=\\s*[a-z]?[\"']|\\s--\\w");

    private static final Pattern BARE_KEY_OR_NUMBER =
            Pattern.compile("[\\s-]*([\\w./-]+:\\s*(\"?\\d{1,3}\"?|true|false|\\{}|\\[])?)?\\s*");
    private static final Pattern PLACEMENT_ENTRY = Pattern.compile(
            "[\\s-]*(groupName|name|kind|apiVersion|rayVersion|version|image|labels|rayLabels|nodeSelector|resources|limits|requests|cpu|memory|count|bundles|strategy"
                    + "|\\w*label_selectors?|fallback_strategy|num_\\w+|(min|max)(Replicas|_workers)|[\\w.]+/[\\w.-]+):.*\\s*");
    private static final Pattern CODE_WITHOUT_TEXT = Pattern.compile(
            "[^\"'#{:]*\\([^\"'#{:]*:?\\s*|\\s*[)\\]}],?\\s*|\\s*(import|from|class|pass|return) [^\"'#]*");

    private SecretHeuristics() {}

    public static boolean isNamedForThem(String file) {
        return FILE_NAME.matcher(Words.fileName(file)).find();
    }

    public static boolean mayBeIn(String text) {
        return SIGN.matcher(text).find();
    }

    /** Whether a line that an edit does not change should stay out of its diff, even at a cost. */
    public static boolean mayBeOnLine(String line) {
        return !BARE_KEY_OR_NUMBER.matcher(line).matches()
                && (mayBeIn(line) || (VARIABLE.matcher(line).find() && !isPlain(line)));
    }

    /** Whether a line is of a kind that is known to hold none: a bare key, a small number, a field of placement, or code without text. */
    public static boolean isPlain(String line) {
        return BARE_KEY_OR_NUMBER.matcher(line).matches()
                || (!mayBeIn(line)
                        && !line.matches("(?s).*\\b(value|env\\w*)\"?:.*")
                        && (PLACEMENT_ENTRY.matcher(line).matches()
                                || CODE_WITHOUT_TEXT.matcher(line).matches()));
    }
}
