package dev.berth.port;

import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.myers.MyersDiff;
import com.github.difflib.patch.Patch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The difference between two texts. */
public final class TextDiff {
    /** The fewest lines that are compared at once. */
    private static final int PIECE = 500;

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
