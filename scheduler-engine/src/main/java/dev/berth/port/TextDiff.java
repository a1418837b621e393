package dev.berth.port;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The difference between two texts. */
public final class TextDiff {
    private TextDiff() {}

    /** As {@code git apply} and {@code patch} take it: a line keeps its carriage return, and a last one without a break says so. */
    public static List<String> unified(String name, String before, String after, int context) {
        List<String> old = lines(before);
        // Without a tab after it, a name ends at its first space.
        String header = name.contains(" ") ? name + "\t" : name;
        return UnifiedDiffUtils.generateUnifiedDiff(header, header, old, DiffUtils.diff(old, lines(after)), context)
                .stream()
                .flatMap(line -> Arrays.stream(line.split("\n", -1)))
                .toList();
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
