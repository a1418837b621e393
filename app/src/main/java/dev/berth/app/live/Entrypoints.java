package dev.berth.app.live;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's command line, fit to be shown and stored. People pass secrets in it, so what may be one is masked. */
final class Entrypoints {
    private static final String MASK = "***";
    private static final int LONGEST = 240;
    private static final int SHORTEST_SECRET = 6;
    private static final String VALUE = "(\"[^\"]*\"?|'[^']*'?|[^\\s;]+)";
    private static final String SECRET_WORD = "(?i:token|secret|passw|pwd|key|credential|auth|sig)";

    /** The first group of each is kept. */
    private static final List<Pattern> SECRETS = Stream.of(
                    // An environment variable, wherever it is set.
                    "((?<![\\w.-])[A-Z_][A-Z0-9_]*=)" + VALUE,
                    "((?:^|[;&|]|\\benv|\\bexport)\\s*\\w+=)" + VALUE,
                    "(\\b(?:Bearer|Basic)\\s+)\\S+",
                    "(" + SECRET_WORD + "[\\w.-]*[\"']?\\s*[=:]\\s*)" + VALUE,
                    "((?<!\\S)--?[\\w.-]*" + SECRET_WORD + "[\\w.-]*\\s+)(?!-)" + VALUE,
                    "(://)[^\\s/]+(?=@)",
                    // A long run of letters and digits is no word.
                    "()(?<![A-Za-z0-9])(?=[A-Za-z0-9]*[0-9]|[a-z]*[A-Z])[A-Za-z0-9]{20,}")
            .map(Pattern::compile)
            .toList();

    private Entrypoints() {}

    /** Null for an empty one. The values of the job's own {@code variables} are masked too. */
    static @Nullable String withoutSecrets(String entrypoint, JsonNode variables) {
        String text = entrypoint.strip();
        for (JsonNode value : variables) {
            text = value.asText().length() < SHORTEST_SECRET ? text : text.replace(value.asText(), MASK);
        }
        if (text.length() > LONGEST) {
            // At a space, since the start of a secret may look like none.
            text = text.substring(0, text.lastIndexOf(' ', LONGEST) + 1) + "…";
        }
        for (Pattern secret : SECRETS) {
            text = secret.matcher(text).replaceAll("$1" + MASK);
        }
        return text.isEmpty() ? null : text.replaceAll("\\s+", " ");
    }
}
