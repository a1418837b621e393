package dev.berth.views.port;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.util.List;

/** The difference between two texts, for people and for {@code patch}. */
public final class TextDiff {
    private TextDiff() {}

    public static List<String> unified(String name, String before, String after, int context) {
        List<String> old = before.lines().toList();
        return UnifiedDiffUtils.generateUnifiedDiff(
                name, name, old, DiffUtils.diff(old, after.lines().toList()), context);
    }
}
