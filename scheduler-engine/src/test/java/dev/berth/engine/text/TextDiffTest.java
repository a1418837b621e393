package dev.berth.engine.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.PatchFailedException;
import dev.berth.engine.edit.TextDiff;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextDiffTest {
    @Test
    void aLongTextWithManyChangesIsPatchedIntoTheOther() throws PatchFailedException {
        Random random = new Random(1);
        List<String> before = IntStream.range(0, 6000)
                .mapToObj(at -> at % 3 == 0 ? "name " + at : "kind " + at % 2)
                .toList();
        List<String> after = new ArrayList<>(before);
        for (int change = 0; change < 900; change++) {
            int at = random.nextInt(after.size() - 1);
            switch (change % 3) {
                case 0 -> after.set(at, "changed");
                case 1 -> after.add(at, "added");
                default -> after.remove(at);
            }
        }
        Collections.swap(after, 501, 5400);

        List<String> diff = TextDiff.unified("f", String.join("\n", before) + "\n", String.join("\n", after) + "\n", 3);

        assertThat(UnifiedDiffUtils.parseUnifiedDiff(diff).applyTo(before)).isEqualTo(after);
        assertThat(diff)
                .filteredOn(line -> !line.startsWith(" ") && !line.startsWith("@"))
                .hasSizeLessThan(1300);
    }

    @Test
    void changedLinesLeaveOutContextThatMayBeSecret() {
        assertThat(TextDiff.changedLines("a.py", "SPOT = 1\nTOKEN = 'x'\n", "SPOT = 2\nTOKEN = 'x'\n")
                        .orElseThrow())
                .containsExactly("-SPOT = 1", "+SPOT = 2");
        assertThat(TextDiff.changedLines("a.py", "TOKEN = 'x'\n", "TOKEN = 'y'\n"))
                .isEmpty();
    }
}
