package dev.berth.engine.format.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Scenarios;
import dev.berth.engine.source.SourceText;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MorphTest {
    private static Object plain(String text) {
        return Morph.plain(Documents.parse(new SourceText("", text)).get(0));
    }

    private static String morph(String text, String into) {
        return Morph.into(
                        new SourceText("", text),
                        source -> Documents.parse(source).get(0),
                        plain(into))
                .text();
    }

    @Test
    void keepsCommentsAndSpellingsOfWhatDoesNotChange() {
        assertThat(morph(
                        "# top\na: 16Gi  # big\nlist:\n  - x  # one\n  - y\n  - z  # three\ngone: 1\n",
                        "{a: 17179869184, list: [x, z], b: {c: '!d'}}"))
                .isEqualTo("# top\na: 16Gi  # big\nlist:\n  - x  # one\n  - z  # three\nb: {c: \"!d\"}\n");
    }

    @Test
    void changesAnAliasWithoutItsAnchor() {
        assertThat(morph("a: &x {k: 1}\nb: *x\n", "{a: {k: 1}, b: {k: 2}}")).isEqualTo("a: &x {k: 1}\nb: {k: 2}\n");
    }

    @Property(seed = "8", tries = 60)
    void turnsAnyScenarioIntoAnyOther(@ForAll long from, @ForAll long to) {
        assertThat(plain(morph(Scenarios.mixed(from), Scenarios.mixed(to)))).isEqualTo(plain(Scenarios.mixed(to)));
    }
}
