package dev.berth.engine.python;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.ShellOrConfigValueLocation;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.text.SourceMappedText;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the environment variables that a Dockerfile gives the image which it builds. */
final class DockerfileVariables {
    /** Matches a backslash at the end of a line, with the blank lines and comments that Docker skips after it. */
    private static final String CONTINUATION = "\\\\[ \\t]*+\\r?\\n(?:[ \\t]*+(?:#[^\\n]*+)?\\r?\\n)*+";

    private static final Pattern INSTRUCTION =
            Pattern.compile("(?im)^[ \\t]*(FROM|ENV)[ \\t]+((?:" + CONTINUATION + "|[^\\r\\n])*+)");
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?<!\\S)(\\w++)=((?:\"[^\"]*+\"|'[^']*+'|\\\\[^\\r\\n]|[^\\s\\\\\"'])*+)");

    /** Matches the older form of {@code ENV}, in which all that follows the name is the value. */
    private static final Pattern NAME_AND_VALUE = Pattern.compile("(?s)\\A(\\w+)[ \\t]+(.*)");

    private static final Pattern STAGE = Pattern.compile("(?i)(?:--\\S+\\s+)*(\\S+)(?:\\s+AS\\s+(\\S+))?");
    private static final Pattern NAMES_RAY = Pattern.compile("(?im)^[^#\\n]*(?<![a-z])ray(?![a-z])");

    private DockerfileVariables() {}

    /**
     * Returns the variables of the last stage; none if the file does not name Ray, since it then builds another image.
     * A variable is unknown if a named stage, which a build may pick instead, gives it another value.
     */
    static PyDict of(SourceMappedText dockerfile) {
        PyDict variables = new PyDict();
        if (!NAMES_RAY.matcher(dockerfile.text()).find()) {
            return variables;
        }
        Map<String, PyDict> stages = new HashMap<>();
        for (MatchResult instruction :
                INSTRUCTION.matcher(dockerfile.text()).results().toList()) {
            if (instruction.group(1).equalsIgnoreCase("ENV")) {
                assign(
                        variables,
                        instruction.group(2).replaceAll(CONTINUATION, " ").strip(),
                        new ShellOrConfigValueLocation(dockerfile, instruction.start(2), instruction.end(2)).fixed());
                continue;
            }
            Matcher stage = STAGE.matcher(instruction.group(2).toLowerCase(Locale.ROOT));
            if (stage.lookingAt()) {
                variables = new PyDict().putAll(stages.getOrDefault(stage.group(1), new PyDict()));
                if (stage.group(2) != null) {
                    stages.put(stage.group(2), variables);
                }
            }
        }
        variables.entries.replaceAll((name, entry) -> stages.values().stream()
                        .map(stage -> stage.get(name))
                        .anyMatch(other -> other != null
                                && !Objects.equals(other.text(), entry.value().text()))
                ? doubted(entry, "which stage of the Dockerfile is built")
                : entry);
        return variables;
    }

    static boolean isVariant(String fileName) {
        return fileName.matches("(?i)dockerfile[._-].+|.+\\.dockerfile") && !fileName.endsWith(".dockerignore");
    }

    static PyDict.Entry doubted(PyDict.Entry variable, String openQuestion) {
        return variable.with(
                variable.value().or(new PyUnknown(openQuestion, variable.value().at())));
    }

    private static void assign(PyDict variables, String assignments, PyValueLocation at) {
        Pattern form = NAME_AND_VALUE.matcher(assignments).find() ? NAME_AND_VALUE : ASSIGNMENT;
        for (MatchResult assignment : form.matcher(assignments).results().toList()) {
            String name = assignment.group(1);
            String value = assignment.group(2).replaceFirst("(?s)^([\"'])(.*)\\1$", "$2");
            // `$` takes a build's argument or the base image's variable. The rest would need Docker's own unquoting.
            boolean isPlain = value.chars().noneMatch(character -> "$\\\"'".indexOf(character) >= 0);
            variables.put(
                    name,
                    isPlain ? TracedValue.of(value, at) : TracedValue.unknown(code(name) + " from the Dockerfile", at));
        }
    }
}
