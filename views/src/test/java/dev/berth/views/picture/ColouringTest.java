package dev.berth.views.picture;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.workload.Workload;
import dev.berth.views.Bench;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.Palette;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColouringTest {
    private static final Palette PALETTE = Palette.of(true);

    private final ShownPlan result = Bench.of("""
            prices: [{label_selector: {size: big}, per_hour: 8}]
            cluster:
              nodes:
                - {id: busy, resources: {CPU: 4}, available: {CPU: 2}, labels: {size: big}}
                - {id: idle, resources: {memory: 8}, idle_s: 700}
                - {id: untold, resources: {memory: 8}}
            workloads:
              - {name: a, kind: actor, resources: {CPU: 1}, running_on: [busy], about: {job: nightly}}
              - {name: b, kind: actor, resources: {CPU: 1}, running_on: [busy], about: {job: nightly}}
              - {name: c, kind: actor, resources: {CPU: 1}}
            """).result();

    private static Colouring colouring(ShownPlan result, Colouring.By by) {
        return new Colouring(result, PALETTE, by, result.cards(), NodeSummary::resources);
    }

    private static Workload workload(ShownPlan result, String name) {
        return result.plan().outcome(name).orElseThrow().workload();
    }

    private List<String> phrases(Colouring.By by) {
        return Lists.map(
                result.cards(),
                card -> requireNonNull(colouring(result, by).reading(card)).phrase());
    }

    @Test
    void aJobsWorkSharesAColourAndADraftIsToldFromIt() {
        Colouring colouring = colouring(result, Colouring.By.JOB);
        assertThat(colouring.of(workload(result, "a"), null))
                .isEqualTo(colouring.of(workload(result, "b"), null))
                .isNotEqualTo(colouring.of(workload(result, "c"), null));
        assertThat(colouring.entries()).extracting(Legend.Entry::text).containsExactly("nightly");
        assertThat(colouring.keys()).extracting(Legend.Entry::text).containsExactly("no job", "free", "live", "draft");
        assertThat(Stream.of("a", "c").map(name -> colouring.isDraft(workload(result, name))))
                .containsExactly(false, true);
    }

    @Test
    void whatIsNotKnownIsNotZero() {
        assertThat(phrases(Colouring.By.COST)).containsExactly("8.00 an hour", "price unknown", "price unknown");
        assertThat(colouring(result, Colouring.By.COST).entries().get(0).text()).startsWith("at least 8.00");
        assertThat(phrases(Colouring.By.IDLE)).containsExactly("busy", "idle for 11 min", "idle time unknown");
    }

    @Test
    void amongManyOnlyTheLargestAndThePickedHaveColours() {
        String workloads = IntStream.range(0, 30)
                .mapToObj(at -> "{name: w%d, kind: actor, resources: {CPU: %d}}".formatted(at, at + 1))
                .collect(Collectors.joining(","));
        ShownPlan many = Bench.of("cluster: {nodes: [{id: a, resources: {CPU: 999}}]}\nworkloads: [" + workloads + "]")
                .result();
        Colouring colouring = colouring(many, Colouring.By.WORKLOAD);
        assertThat(colouring.entries())
                .extracting(Legend.Entry::text)
                .hasSize(10)
                .allMatch(name -> name.matches("w2."));
        assertThat(colouring.of(workload(many, "w3"), null)).isEqualTo(PALETTE.smallWork());
        assertThat(colouring.of(workload(many, "w3"), "w3")).isEqualTo(PALETTE.workload(many, "w3"));
        assertThat(colouring.isDraft(workload(many, "w3"))).isFalse();
    }
}
