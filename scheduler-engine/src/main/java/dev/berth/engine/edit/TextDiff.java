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

/** The difference between two texts. */
public final class TextDiff {
    /** The fewest lines that are compared at once. */
    private static final int PIECE = 500;

    private static final int CONTEXT = 3;

    private TextDiff() {}

    /** As {@code git apply} and {@code patch} take it: a line keeps its carriage return, and a last one without a break says so. */
    public static List<String> unified(String name, String before, String after, int context) {
        List<String> old = lines(before);
        // Without a tab after it, a name ends at its first space.
        String header = name.contains(" ") ? name + "\t" : name;
        return UnifiedDiffUtils.generateUnifiedDiff(header, header, old, diff(old, lines(after)), context).stream()
                .flatMap(line -> Arrays.stream(line.split("\n", -1)))
                .toList();
    }

    /**
     * The same, with only such context as is known to hold no secret. {@code git apply} needs one line after each change; the
     * result is empty if that line, or a changed one, may hold a secret.
     */
    public static Optional<List<String>> withoutSecrets(String name, String before, String after) {
        List<String> old = lines(before);
        List<String> now = lines(after);
        Predicate<String> risky = SecretHeuristics.isNamedForThem(name)
                ? line -> !SecretHeuristics.isPlain(line)
                : SecretHeuristics::mayBeOnLine;
        String header = name.contains(" ") ? name + "\t" : name;
        List<String> diff = new ArrayList<>(List.of("--- " + header, "+++ " + header));
        List<AbstractDelta<String>> deltas = diff(old, now).getDeltas();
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
                    .anyMatch(line ->
                            line.startsWith(" ") ? risky.test(line.substring(1)) : SecretHeuristics.mayBeIn(line))) {
                return Optional.empty();
            }
            diff.add("@@ -" + range(oldStart, body, "+") + " +" + range(newStart, body, "-") + " @@");
            body.forEach(line -> diff.addAll(List.of(line.split("\n", -1))));
        }
        return Optional.of(diff);
    }

    private static int contextAfter(List<String> old, Chunk<String> changed) {
        int from = changed.getPosition() + changed.size();
        return from == old.size() ? 0 : Math.max(1, plainLines(old, from, 1, CONTEXT));
    }

    private static int plainLines(List<String> lines, int from, int step, int most) {
        int count = 0;
        for (int at = from;
                count < most && at >= 0 && at < lines.size() && SecretHeuristics.isPlain(lines.get(at));
                at += step) {
            count++;
        }
        return count;
    }

    private static String range(int start, List<String> body, String otherSide) {
        long count = body.stream().filter(line -> !line.startsWith(otherSide)).count();
        return (count == 0 ? start : start + 1) + "," + count;
    }

    /**
     * The library's search is quadratic in the changes, so a long text is cut at lines that each side has once. One that
     * has moved far is no place to cut.
     */
    private static Patch<String> diff(List<String> old, List<String> now) {
        Map<String, Integer> inOld = places(old);
        Map<String, Integer> inNow = places(now);
        List<Change> changes = new ArrayList<>();
        int oldFrom = 0;
        int nowFrom = 0;
        for (int oldTo = Math.min(PIECE, old.size()); oldTo <= old.size(); oldTo++) {
            boolean last = oldTo == old.size();
            int nowTo = last ? now.size() : inNow.getOrDefault(old.get(oldTo), -1);
            int drift = Math.abs((nowTo - nowFrom) - (oldTo - oldFrom));
            if (last
                    || (oldTo - oldFrom >= PIECE
                            && nowTo >= nowFrom
                            && drift <= oldTo - oldFrom
                            && inOld.getOrDefault(old.get(oldTo), -1) == oldTo)) {
                for (Change change : new MyersDiff<String>()
                        .computeDiff(old.subList(oldFrom, oldTo), now.subList(nowFrom, nowTo), null)) {
                    changes.add(new Change(
                            change.deltaType,
                            oldFrom + change.startOriginal,
                            oldFrom + change.endOriginal,
                            nowFrom + change.startRevised,
                            nowFrom + change.endRevised));
                }
                oldFrom = oldTo;
                nowFrom = nowTo;
            }
        }
        return Patch.generate(old, now, changes);
    }

    /** Each line's number; -1 for one that is repeated. */
    private static Map<String, Integer> places(List<String> lines) {
        Map<String, Integer> places = new HashMap<>();
        for (int at = 0; at < lines.size(); at++) {
            places.merge(lines.get(at), at, (first, second) -> -1);
        }
        return places;
    }

    private static List<String> lines(String text) {
        List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
        String last = lines.remove(lines.size() - 1);
        if (!last.isEmpty()) {
            lines.add(last + "\n\\ No newline at end of file");
        }
        return lines;
    }
}
