package dev.berth.engine.format.document;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.text.SourceText;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, a slash stands for a line break. */
class ValueDifferenceTest {
    private static List<ValueDifference> between(String before, String after) {
        return ValueDifference.between(parse(before), parse(after));
    }

    private static List<DocumentValue> parse(String text) {
        return DocumentParser.parse(new SourceText("a.yaml", text.replace('/', '\n')));
    }

    private static String describe(ValueDifference difference) {
        if (difference.before() == null) {
            return "+" + difference.path();
        }
        return (difference.after() == null ? "-" : "~") + difference.path();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            {a: 1, b: [x]};                b:/- x/a: 1;                   ''
            a: null;                       a: ~;                          ''
            a: null;                       a: 0;                          ~a
            a: {b: 1, c: 2};               a: {b: 3, d: 2};               ~a.b -a.c +a.d
            a: [];                         a: {};                         ~a
            a: [x, y];                     a: [x, z];                     ~a[1]
            a: [x, y];                     a: [w, x, y];                  +a[0]
            a: [x, y, z];                  a: [x, z];                     -a[1]
            a: [x];                        a: [x, y];                     +a[1]
            a: [{name: n, v: 1}];          a: [{name: n, v: 2}];          ~a[n].v
            a: [{groupName: g, name: n}];  a: [{groupName: g, name: m}];  ~a[g].name
            kind: A;                       kind: A/---/kind: B;           +B
            kind: A/v: 1/---/kind: B;      kind: A/v: 2;                  ~A.v -B
            serveConfigV2: |/  a: 1/  b: 2; serveConfigV2: |/  a: 1/  b: 3; ~serveConfigV2.b
            script: |/  a: 1;              script: |/  a: 2;              ~script
            """)
    void namesWhatIsNewGoneOrChanged(String before, String after, String expected) {
        assertThat(between(before, after).stream()
                        .map(ValueDifferenceTest::describe)
                        .collect(joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            *x;        *x;        true
            {<<: *x};  {<<: *x};  true
            *x;        {v: 2};    false
            """)
    void aValueThatIsReachedThroughAnAnchorIsReportedWhereItIsUsed(
            String useBefore, String useAfter, boolean stillViaAlias) {
        List<ValueDifference> differences = between("a: &x {v: 1}/b: " + useBefore, "a: &x {v: 2}/b: " + useAfter);
        assertThat(differences)
                .extracting(difference -> difference.site().key())
                .containsExactly("v", "b");
        assertThat(differences).extracting(ValueDifference::stillViaAlias).containsExactly(false, stillViaAlias);
    }
}
