package dev.berth.engine.format.document;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Scenarios;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DocumentRewriterTest {
    private static Object plain(String text) {
        return DocumentRewriter.toPlainValue(
                DocumentParser.parse(new SourceText("", text)).get(0));
    }

    private static String morph(String text, String into) {
        return DocumentRewriter.rewrite(
                        new SourceText("", text),
                        source -> DocumentParser.parse(source).get(0),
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

    @Property(seed = "9", tries = 200)
    void aPassageTurnsAnyWorkloadIntoAnyOtherAndLeavesTheRest(@ForAll long from, @ForAll long to) {
        List<DocumentValue> items = workloads(Scenarios.mixed(from));
        List<DocumentValue> others = workloads(Scenarios.mixed(to));
        Assume.that(!items.isEmpty() && !others.isEmpty());
        Map<String, Object> wanted = new LinkedHashMap<>();
        others.get(0).entries().forEach(entry -> wanted.put(entry.key(), DocumentRewriter.toPlainValue(entry)));
        List<Object> expected = new ArrayList<>(Lists.map(items, DocumentRewriter::toPlainValue));
        expected.set(0, wanted);
        assertThat(Lists.map(
                        workloads(FormEditedYamlMapping.of(items.get(0)).rewrittenTo(wanted)),
                        DocumentRewriter::toPlainValue))
                .isEqualTo(expected);
    }

    private static List<DocumentValue> workloads(String text) {
        return DocumentParser.parse(new SourceText("", text)).get(0).itemsAt("workloads");
    }
}
