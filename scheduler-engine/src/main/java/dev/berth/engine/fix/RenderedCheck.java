package dev.berth.engine.fix;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.format.python.Programs;
import dev.berth.engine.format.render.Rendering;
import dev.berth.engine.format.tree.Difference;
import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.SourceText;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Holds what a renderer prints after an edit of its files against what the edit claims of its output. */
final class RenderedCheck {
    /** Checksums of a file's content, as charts put in annotations and kustomize in the names of ConfigMaps. */
    private static final Pattern CHECKSUM = Pattern.compile("\\b\\p{XDigit}{32,}\\b|-[2456789bcdfghkmt]{10}$");

    private RenderedCheck() {}

    /** The differences between two renderings, without those that only follow from another value's change. */
    static List<Difference> differences(SourceText expected, Rendering actual) {
        return Lists.filter(
                Difference.between(Documents.parse(expected), Documents.parse(actual.text())),
                each -> !isDerived(each, actual));
    }

    private static boolean isDerived(Difference difference, Rendering actual) {
        Value before = difference.before();
        Value after = difference.after();
        if (before == null || after == null || !before.isScalar() || !after.isScalar()) {
            return false;
        }
        boolean onlyChecksums = CHECKSUM.matcher(before.text())
                .replaceAll("#")
                .equals(CHECKSUM.matcher(after.text()).replaceAll("#"));
        return onlyChecksums
                || actual.kept().stream()
                        .anyMatch(file -> Programs.isPython(file.name())
                                && file.text().strip().equals(after.text().strip()));
    }

    /** These differences, without those in values that a chart makes anew each time, such as a random password. */
    static List<Difference> withoutRandom(List<Difference> differences, DryRun run, int renderer) {
        Rendering first = run.renderings().get(renderer);
        if (differences.isEmpty() || first.tool() != Rendering.Tool.HELM) {
            return differences;
        }
        // A comment changes no value, and keeps the earlier output from being remembered.
        Rendering again = run.inputs().renderers().get(renderer).render(file -> {
            String text = Lists.first(first.kept(), kept -> kept.name().equals(file.name()))
                    .orElse(file)
                    .text();
            return new SourceText(
                    file.name(), file.name().matches("(?i)(?!.*templates).*\\.ya?ml") ? "#\n" + text : text);
        });
        Set<String> random =
                differences(first.text(), again).stream().map(Difference::path).collect(Collectors.toSet());
        return Lists.filter(differences, each -> !random.contains(each.path()));
    }

    /** Values are named only if they are numbers, since any other may be a secret. */
    static String describe(Difference difference, Rendering rendering) {
        String start = rendering.tool().program() + " would render " + code(difference.path());
        Value wanted = difference.before();
        Value got = difference.after();
        if (wanted == null || got == null) {
            return wanted == null
                    ? start + " too."
                    : rendering.tool().program() + " would not render " + code(difference.path()) + ".";
        }
        return isNumber(wanted) && isNumber(got)
                ? start + " as " + got.text() + ", not " + wanted.text() + "."
                : start + " with another value.";
    }

    private static boolean isNumber(Value value) {
        return value.isScalar() && value.text().matches("\\d{1,10}");
    }
}
