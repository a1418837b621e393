package dev.berth.views.builder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.format.kind.Kinds;
import dev.berth.engine.source.Lists;
import dev.berth.engine.workload.Workload;
import dev.berth.resources.Embedded;
import dev.berth.views.Bench;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BuilderModelTest {
    private static BuilderModel on(Bench bench, String workload) {
        bench.workbench.selection.pickWorkload(workload);
        BuilderModel model = new BuilderModel(bench.workbench);
        model.follow();
        return model;
    }

    @Test
    void aFormThatIsNotTouchedChangesNothing() {
        for (Embedded.Example example : Embedded.EXAMPLES) {
            Bench bench = Bench.example(example.id());
            bench.result()
                    .plan()
                    .outcomes()
                    .forEach(outcome -> on(bench, outcome.name()).commit());
            assertThat(bench.document().text().get()).isEqualTo(example.text("workloads.yaml"));
        }
    }

    @Test
    void writesIntoTheSameTextAndKeepsItsComments() {
        Bench bench = Bench.of(
                "workloads:\n  - name: w  # mine\n    kind: actor\n    num_cpus: 2  # two\n    ignore: [busy]\n");
        BuilderModel model = on(bench, "w");
        model.form().get().parts.get(0).resources.get(0).amount = "4";
        model.form().get().fallbacks.add(new ArrayList<>());
        model.commit();
        assertThat(bench.document().text().get())
                .isEqualTo(
                        "workloads:\n  - name: w  # mine\n    kind: actor\n    num_cpus: 4  # two\n    ignore: [busy]\n    fallback_strategy: [{label_selector: {}}]\n");
    }

    @Test
    void becomesEveryKindWithItsSelector() {
        for (String kind : Kinds.IDS) {
            Bench bench = Bench.of(
                    "workloads:\n  - name: w\n    kind: actor\n    count: 2\n    num_gpus: 1\n    label_selector: {zone: '!a'}\n");
            BuilderModel model = on(bench, "w");
            model.form().get().become(kind);
            model.commit();
            Workload workload = bench.result().plan().outcomes().get(0).workload();
            assertThat(workload.spec().kind() + model.problem().get()).isEqualTo(kind);
            assertThat(Lists.filter(workload.clauses(), clause -> clause.origin() != null)
                            .toString())
                    .isEqualTo(kind.endsWith("slice") ? "[]" : "[zone=!a]");
        }
    }

    @Test
    void writesNothingThatRayWouldRefuse() {
        Bench bench = Bench.example("tour");
        BuilderModel model = on(bench, "rerank");
        model.form().get().parts.get(0).clauses.get(0).values = "a b";
        model.commit();
        assertThat(model.problem().get()).startsWith("Ray refuses");
        assertThat(bench.document().dirty().get()).isFalse();
    }

    @Test
    void editsBundlesThatShareAnAnchor() {
        Bench bench = Bench.example("scale-from-zero");
        BuilderModel model = on(bench, "shard");
        model.form().get().parts.get(0).copies = 2;
        model.form().get().parts.get(0).clauses.get(0).values = "2x4";
        model.commit();
        assertThat(bench.result().plan().outcomes().get(0).workload().clauses())
                .hasToString("[ray.io/tpu-topology=2x4, ray.io/tpu-topology=2x4]");
    }

    @Test
    void keepsItsFormWhileTheNameIsTypedAndRemovesTheWorkload() {
        Bench bench = Bench.of("workloads:\n  - {name: w, kind: task}\n  - {name: other, kind: task}  # stays\n");
        BuilderModel model = on(bench, "w");
        bench.workbench.selection.picks().addListener((property, before, after) -> model.follow());
        Form form = model.form().get();
        for (String name : List.of("s", "se")) {
            form.scalars.put("name", name);
            model.commit();
        }
        assertThat(model.form().get()).isSameAs(form);
        assertThat(bench.document().text().get()).contains("{name: se, kind: task}");
        model.remove();
        assertThat(bench.document().text().get()).isEqualTo("workloads:\n  - {name: other, kind: task}  # stays\n");
    }

    @Test
    void saysThatAKeyIsRepeatedAndDropsNoClause() {
        Bench bench = Bench.of("workloads:\n  - {name: w, kind: task, label_selector: {zone: a}}\n");
        BuilderModel model = on(bench, "w");
        Form.ClauseRow again = new Form.ClauseRow();
        again.key = "zone";
        again.values = "b";
        model.form().get().parts.get(0).clauses.add(again);
        model.commit();
        assertThat(model.problem().get()).startsWith("zone is given twice");
        assertThat(bench.document().text().get()).contains("{zone: a}");
    }
}
