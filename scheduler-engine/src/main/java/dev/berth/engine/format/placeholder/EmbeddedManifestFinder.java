package dev.berth.engine.format.placeholder;

import dev.berth.engine.input.InputException;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds the Ray objects and ConfigMaps that stand inside another kind of file: in a here-document of a shell script, a
 * code block of a Markdown file, or a step of an Argo Workflow.
 */
public final class EmbeddedManifestFinder {
    private static final int MOST_OBJECTS = 50;

    private static final Pattern KIND =
            Pattern.compile("\\s*kind: *[\"']?(RayCluster|RayJob|RayService|ConfigMap)[\"']?\\s*(#.*)?");
    private static final Pattern OWN_KEY = Pattern.compile("(apiVersion|kind|metadata|spec|status|data|immutable):.*");
    private static final Pattern PLACEHOLDER = Pattern.compile("(\\$[{(\\w]|\\{[{%]).*");

    /** Matches the dots by which a document shows that it leaves out a part. */
    private static final Pattern OMISSION = Pattern.compile("\\s*(# *|- )?[(<\\[]?(\\.\\.\\.|…).*");

    private static final Pattern ARGO_WORKFLOW = Pattern.compile("(?m)^kind: *(Cron|Cluster)?Workflow(Template)?\\s*$");
    private static final Pattern OWN_RAY_OBJECT = Pattern.compile("(?m)^kind: *[\"']?Ray");

    private final SourceText file;
    private final List<String> lines;

    private EmbeddedManifestFinder(SourceText file) {
        this.file = file;
        lines = file.text().lines().toList();
    }

    /** Returns whether a file is of a kind whose Ray objects are embedded, and are not its own documents. */
    public static boolean isHolder(SourceText file) {
        return isScript(file)
                || file.name().matches("(?i).*\\.md")
                || (file.text().contains("argoproj.io/")
                        && file.text().contains("ray.io/")
                        && ARGO_WORKFLOW.matcher(file.text()).find()
                        && !OWN_RAY_OBJECT.matcher(file.text()).find());
    }

    /**
     * Returns a copy of the file for each object that it holds in full, with everything else blanked. An object so keeps
     * its offsets, which findings and fixes need.
     */
    public static List<SourceText> objectsIn(SourceText file) {
        EmbeddedManifestFinder finder = new EmbeddedManifestFinder(file);
        int[] kinds = IntStream.range(0, finder.lines.size())
                .filter(line -> KIND.matcher(finder.lines.get(line)).matches())
                .toArray();
        if (kinds.length > MOST_OBJECTS || (long) kinds.length * file.text().length() > InputLimits.FILE_CHARACTERS) {
            throw new InputException(
                    file.name(), "This file embeds more objects than Berth reads. Move them into YAML files.");
        }
        List<SourceText> objects = new ArrayList<>();
        int taken = -1;
        for (int kind : kinds) {
            // An object inside another, such as a template in a ConfigMap, is only that one's data.
            if (kind > taken) {
                taken = finder.edge(kind, 1);
                finder.wholeObject(finder.edge(kind, -1), taken).ifPresent(objects::add);
            }
        }
        return objects;
    }

    /** Returns the last line of the object around a {@code kind} line, going up ({@code step} -1) or down (1). */
    private int edge(int kind, int step) {
        int indent = indentOf(lines.get(kind));
        int edge = kind;
        for (int next = kind + step; next >= 0 && next < lines.size(); next += step) {
            String content = lines.get(next).strip();
            int own = indentOf(lines.get(next));
            boolean isKey = own == indent && OWN_KEY.matcher(content).matches();
            boolean goesOn = PLACEHOLDER.matcher(content).matches()
                    || OMISSION.matcher(content).matches();
            if (isKey || (step > 0 && !content.isEmpty() && (own > indent || goesOn))) {
                edge = next;
            } else if (!content.isEmpty() && !content.startsWith("#") && own <= indent) {
                break;
            }
        }
        return edge;
    }

    public static boolean isScript(SourceText file) {
        return file.name().matches(".*\\.(ba)?sh");
    }

    private static int indentOf(String line) {
        return line.length() - line.stripLeading().length();
    }

    private Optional<SourceText> wholeObject(int first, int last) {
        List<String> own = lines.subList(first, last + 1);
        String text = String.join("\n", own);
        boolean isConfigMap = own.stream()
                .filter(KIND.asMatchPredicate())
                .findFirst()
                .orElse("")
                .contains("ConfigMap");
        boolean isWhole = text.contains("apiVersion:")
                && (isConfigMap
                        ? text.contains("data:")
                        : text.contains("headGroupSpec:") || text.contains("clusterSelector:"))
                && own.stream().noneMatch(OMISSION.asMatchPredicate());
        // An object that no here-document of a script can hold was only pasted there, and one that is edited on its way
        // is not what is applied.
        Optional<String> opening = lines.subList(0, first).stream()
                .filter(line -> line.contains("<<"))
                .reduce((earlier, later) -> later);
        boolean isApplied = !isScript(file)
                || opening.filter(line -> !line.matches(".*\\b(sed|yq|jq|awk)\\b.*"))
                        .isPresent();
        if (!isWhole || !isApplied) {
            return Optional.empty();
        }
        int start = file.startOfLine(first + 1);
        int end = file.startOfLine(last + 2);
        // `<<-EOF` strips leading tabs, which YAML would refuse.
        String object = Pattern.compile("(?m)^\\t+")
                .matcher(file.text().substring(start, end))
                .replaceAll(tabs -> " ".repeat(tabs.group().length()));
        return Optional.of(new SourceText(file.name(), blanked(start) + object));
    }

    private String blanked(int end) {
        char[] before = file.text().substring(0, end).toCharArray();
        for (int index = 0; index < end; index++) {
            if (before[index] != '\n' && before[index] != '\r') {
                before[index] = ' ';
            }
        }
        return new String(before);
    }
}
