package dev.berth.engine.format.placeholder;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.text.SecretHeuristics;
import dev.berth.engine.text.SourceText;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the variables of a shell script whose value is certain in all of its here-documents that hold a Ray object. */
public final class ScriptConstants {
    private static final Pattern PLAIN_ASSIGNMENT = Pattern.compile(
            "(?m)^(?:export |readonly )?(\\w+)=([\"']?)(?:([\\w./:@+-]+)|\\$\\{\\1:-([\\w./:@+-]+)})\\2[ \\t]*(?: #.*)?$");

    private static final Pattern OPENS_BLOCK =
            Pattern.compile("(?:^|[;&|] *)\\s*+(?:if|case|for|while|until)\\b|\\{\\s*$");
    private static final Pattern CLOSES_BLOCK = Pattern.compile("(?:^|; *)\\s*+(?:fi|esac|done)\\b|^\\s*+}");
    private static final Pattern SETS_ANY_VARIABLE = Pattern.compile("(?:^|[;&|]|then)\\s*+(?:source|\\.|eval) ");
    private static final Pattern NAME_OUTSIDE_EXPANSION =
            Pattern.compile("(?<![\\w$]|\\$\\{)[A-Za-z_]\\w*+(?!:\\s)|(?<=\\$\\{)\\w++(?=:?=)");

    private ScriptConstants() {}

    /**
     * Returns the variables that a script sets to a plain word before its first Ray object, outside any block, and otherwise
     * only expands. One that a sourced file could set again is left out.
     */
    public static Map<String, String> of(SourceText script) {
        Map<String, String> constants = new LinkedHashMap<>();
        Map<String, Integer> mentions = new HashMap<>();
        boolean isBeforeObjects = true;
        int depth = 0;
        for (String line : script.text()
                .lines()
                .filter(each -> !each.stripLeading().startsWith("#"))
                .toList()) {
            isBeforeObjects &= !line.contains("ray.io/");
            Matcher assignment = PLAIN_ASSIGNMENT.matcher(line);
            if (isBeforeObjects
                    && depth == 0
                    && assignment.matches()
                    && !SecretHeuristics.mayContainSecret(assignment.group(1))) {
                constants.put(assignment.group(1), requireNonNullElse(assignment.group(3), assignment.group(4)));
            }
            if (SETS_ANY_VARIABLE.matcher(line).find()) {
                constants.clear();
            }
            if (!line.stripLeading().startsWith("echo ")) {
                NAME_OUTSIDE_EXPANSION
                        .matcher(line)
                        .results()
                        .forEach(name -> mentions.merge(name.group(), 1, Integer::sum));
            }
            depth += (int) (OPENS_BLOCK.matcher(line).results().count()
                    - CLOSES_BLOCK.matcher(line).results().count());
        }
        constants.keySet().removeIf(name -> mentions.getOrDefault(name, 0) > 1);
        return constants;
    }
}
