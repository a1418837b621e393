package dev.berth.engine.edit;

import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.myers.MyersDiff;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import dev.berth.engine.text.SecretHeuristics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Produces unified diffs of two texts. */
public final class TextDiff {
    /** The minimum number of lines in each piece when a long text is split for diffing. */
    private static final int MIN_PIECE_LINES = 500;

    private static final int CONTEXT = 3;

    private TextDiff() {}

    /**
     * Returns a unified diff that {@code git apply} and {@code patch} accept. Carriage returns are kept, and a missing
     * final line break is marked.
     */
    public static List<String> unified(String name, String before, String after, int context) {
        List<String> old = lines(before);
        // In a diff header, a file name ends at its first space unless a tab follows the name.
        String header = name.contains(" ") ? name + "\t" : name;
        return UnifiedDiffUtils.generateUnifiedDiff(header, header, old, diff(old, lines(after)), context).stream()
                .flatMap(line -> Arrays.stream(line.split("\n", -1)))
                .toList();
    }

    /**
     * Returns a unified diff whose context is limited to lines that are known to hold no secret. {@code git apply}
     * needs one context line after each change, so the result is empty if that line or a changed one may hold a secret.
     */
    public static Optional<List<String>> withoutSecrets(String name, String before, String after) {
        List<String> old = lines(before);
        List<String> revised = lines(after);
        Predicate<String> risky = SecretHeuristics.isSecretFileName(name)
                ? line -> !SecretHeuristics.isKnownSafeLine(line)
                : SecretHeuristics::mayHoldSecretOnLine;
        String header = name.contains(" ") ? name + "\t" : name;
        List<String> diff = new ArrayList<>(List.of("--- " + header, "+++ " + header));
        List<AbstractDelta<String>> deltas = diff(old, revised).getDeltas();
        for (int next = 0; next < deltas.size(); ) {
            Chunk<String> first = deltas.get(next).getSource();
            int lead = plainLines(
                    old,
                    first.getPosition() - 1,
                    -1,
                    contextAfter(old, first) == 0 ? CONTEXT : contextAfter(old, first));
            int oldStart = first.getPosition() - lead;
            int newStart = deltas.get(next).getTarget().getPosition() - lead;
            List<String> body = new ArrayList<>();
            int shownTo = oldStart;
            int end;
            do {
                AbstractDelta<String> delta = deltas.get(next++);
                old.subList(shownTo, delta.getSource().getPosition()).forEach(line -> body.add(" " + line));
                delta.getSource().getLines().forEach(line -> body.add("-" + line));
                delta.getTarget().getLines().forEach(line -> body.add("+" + line));
                shownTo = delta.getSource().getPosition() + delta.getSource().size();
                end = shownTo + contextAfter(old, delta.getSource());
            } while (next < deltas.size()
                    && deltas.get(next).getSource().getPosition()
                                    - plainLines(
                                            old, deltas.get(next).getSource().getPosition() - 1, -1, CONTEXT)
                            <= end);
            old.subList(shownTo, end).forEach(line -> body.add(" " + line));
            if (body.stream()
                    .anyMatch(line -> line.startsWith(" ")
                            ? risky.test(line.substring(1))
                            : SecretHeuristics.mayContainSecret(line))) {
                return Optional.empty();
            }
            diff.add("@@ -" + range(oldStart, body, "+") + " +" + range(newStart, body, "-") + " @@");
            body.forEach(line -> diff.addAll(List.of(line.split("\n", -1))));
        }
        return Optional.of(diff);
    }

    /** Returns the removed and added lines alone, for showing. The result is empty if one of them may hold a secret. */
    public static Optional<List<String>> changedLines(String name, String before, String after) {
        List<String> changed = new ArrayList<>();
        for (AbstractDelta<String> delta : diff(lines(before), lines(after)).getDeltas()) {
            delta.getSource().getLines().forEach(line -> changed.add("-" + line));
            delta.getTarget().getLines().forEach(line -> changed.add("+" + line));
        }
        return SecretHeuristics.isSecretFileName(name) || changed.stream().anyMatch(SecretHeuristics::mayContainSecret)
                ? Optional.empty()
                : Optional.of(changed);
    }

    private static int contextAfter(List<String> old, Chunk<String> changed) {
        int from = changed.getPosition() + changed.size();
        return from == old.size() ? 0 : Math.max(1, plainLines(old, from, 1, CONTEXT));
    }

    private static int plainLines(List<String> lines, int from, int step, int limit) {
        int count = 0;
        for (int index = from;
                count < limit
                        && index >= 0
                        && index < lines.size()
                        && SecretHeuristics.isKnownSafeLine(lines.get(index));
                index += step) {
            count++;
        }
        return count;
    }

    private static String range(int start, List<String> body, String otherSide) {
        long count = body.stream().filter(line -> !line.startsWith(otherSide)).count();
        return (count == 0 ? start : start + 1) + "," + count;
    }

    /**
     * Diffs two texts piece by piece, because the library's algorithm is quadratic in the number of changes. Pieces end
     * at lines that occur once in each text and have not moved far.
     */
    private static Patch<String> diff(List<String> old, List<String> revised) {
        Map<String, Integer> inOld = uniqueLineIndexes(old);
        Map<String, Integer> inRevised = uniqueLineIndexes(revised);
        List<Change> changes = new ArrayList<>();
        int oldFrom = 0;
        int revisedFrom = 0;
        for (int oldTo = Math.min(MIN_PIECE_LINES, old.size()); oldTo <= old.size(); oldTo++) {
            boolean last = oldTo == old.size();
            int revisedTo = last ? revised.size() : inRevised.getOrDefault(old.get(oldTo), -1);
            int drift = Math.abs((revisedTo - revisedFrom) - (oldTo - oldFrom));
            if (last
                    || (oldTo - oldFrom >= MIN_PIECE_LINES
                            && revisedTo >= revisedFrom
                            && drift <= oldTo - oldFrom
                            && inOld.getOrDefault(old.get(oldTo), -1) == oldTo)) {
                for (Change change : new MyersDiff<String>()
                        .computeDiff(old.subList(oldFrom, oldTo), revised.subList(revisedFrom, revisedTo), null)) {
                    changes.add(new Change(
                            change.deltaType,
                            oldFrom + change.startOriginal,
                            oldFrom + change.endOriginal,
                            revisedFrom + change.startRevised,
                            revisedFrom + change.endRevised));
                }
                oldFrom = oldTo;
                revisedFrom = revisedTo;
            }
        }
        return Patch.generate(old, revised, changes);
    }

    /** Maps each line to its index, or to -1 if it occurs more than once. */
    private static Map<String, Integer> uniqueLineIndexes(List<String> lines) {
        Map<String, Integer> uniqueLineIndexes = new HashMap<>();
        for (int index = 0; index < lines.size(); index++) {
            uniqueLineIndexes.merge(lines.get(index), index, (first, second) -> -1);
        }
        return uniqueLineIndexes;
    }

    private static List<String> lines(String text) {
        List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
        String last = lines.remove(lines.size() - 1);
        if (!last.isEmpty()) {
            lines.add(last + "\n\\ No newline at end of file");
        }
        return lines;
    }

    /**
     * A run of changed lines.
     *
     * @param beforeLine the first removed line of the earlier text or, if none is removed, the line that follows; from 1
     * @param afterLine the same for the added lines of the later text
     */
    public record Hunk(int beforeLine, List<String> removed, int afterLine, List<String> added) {}

    /** Returns the runs of lines that differ, without context. */
    public static List<Hunk> hunks(List<String> before, List<String> after) {
        return diff(before, after).getDeltas().stream()
                .map(delta -> new Hunk(
                        delta.getSource().getPosition() + 1,
                        delta.getSource().getLines(),
                        delta.getTarget().getPosition() + 1,
                        delta.getTarget().getLines()))
                .toList();
    }
}
