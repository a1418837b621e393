package dev.berth.engine.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.YamlDialect;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ParseCacheTest {
    @Test
    void parsesATextOnceUntilItIsTheLeastRecentlyUsed() {
        ParseCache<String> cache = new ParseCache<>(4);
        StringBuilder parsed = new StringBuilder();
        for (String text : "a a b c d a e a b".split(" ", -1)) {
            assertThat(cache.get(new SourceText("file", text), source -> {
                        parsed.append(source.text());
                        return source.text();
                    }))
                    .isEqualTo(text);
        }
        assertThat(parsed).hasToString("abcdeb");
    }

    @Test
    void whatOneReaderMarksOnADocumentDoesNotReachTheNext() {
        SourceText file = new SourceText("shared.yaml", "base: &base {zone: a}\nother: *base\n");
        DocumentParser.parse(file);
        DocumentParser.parse(file).get(0).withDialect(YamlDialect.GO);
        DocumentValue again = DocumentParser.parse(file).get(0);
        assertThat(again.require("other").require("zone"))
                .isSameAs(again.require("base").require("zone"));
        assertThat(again.require("other").require("zone").dialect()).isEqualTo(YamlDialect.SCENARIO);
    }

    @Test
    void aTextIsRepeatedFromItsSecondReading() {
        ParseCache<String> cache = new ParseCache<>(4);
        assertThat(Stream.of("a", "b", "a").map(text -> cache.isRepeated(new SourceText("file", text))))
                .containsExactly(false, false, true);
    }
}
