package dev.berth.engine.format.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class EditSideEffectCheckTest {
    private static final SourceText SHARED =
            new SourceText("a.yaml", "a: &x one\nb: *x\nc: &y two\nd: *y\ne: three\nf: four\n");

    private static TextEdit replacing(SourceText file, String old, String replacement) {
        int start = file.text().indexOf(old);
        return new TextEdit(file.name(), start, start + old.length(), replacement);
    }

    private static void requireUnshared(SourceText file, TextEdit... edits) {
        EditSideEffectCheck.requireNone(file, List.of(edits), users -> false);
    }

    @Test
    void refusesToChangeAnAliasThroughItsAnchor() {
        assertThatThrownBy(() -> requireUnshared(SHARED, replacing(SHARED, "one", "1")))
                .hasMessage("It would also change `b` in `a.yaml`, which shares the value through an anchor.");
    }

    @Test
    void asksAboutTheUsersOfEachAnchorApart() {
        List<List<String>> asked = new ArrayList<>();
        EditSideEffectCheck.requireNone(
                SHARED,
                List.of(replacing(SHARED, "two", "2"), replacing(SHARED, "one", "1")),
                users -> asked.add(users.stream().map(DocumentValue::key).toList()));
        assertThat(asked).containsExactly(List.of("a", "b"), List.of("c", "d"));
    }

    @Test
    void acceptsEditsOfValuesThatNothingShares() {
        TextEdit longer = replacing(SHARED, "three", "a value that moves everything after it");
        int end = SHARED.text().length();
        assertThatCode(() -> {
                    requireUnshared(SHARED, new TextEdit("a.yaml", end, end, "g: 7\n"), longer, longer);
                    requireUnshared(SHARED, replacing(SHARED, "e: three\n", ""));
                    requireUnshared(SHARED, replacing(SHARED, "*x", "own"));
                    requireUnshared(SHARED, new TextEdit("other.yaml", 6, 9, "1"));
                })
                .doesNotThrowAnyException();
    }

    @Test
    void refusesToCutTheLineBreaksThatABlockScalarKeeps() {
        SourceText file = new SourceText("a.yaml", "script: |+\n  run\n\n\nz: 1\n");
        int afterScript = file.text().indexOf("\n\n\n") + 1;
        assertThatThrownBy(() -> requireUnshared(file, new TextEdit("a.yaml", afterScript, afterScript, "new: 1\n")))
                .hasMessage("It would also change `script` in `a.yaml`.");
    }
}
