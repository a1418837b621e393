package dev.berth.views.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.label.Selector;
import dev.berth.resources.Embedded;
import dev.berth.service.files.UserFiles;
import dev.berth.views.Bench;
import dev.berth.views.state.documents.Document;
import dev.berth.views.state.documents.UnsavedChangesGuard;
import dev.berth.views.state.planning.FixApplier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkbenchTest {
    private static final Path FILE = Path.of("/work.yaml").toAbsolutePath();
    private static final String TEXT = "workloads: []\n";

    private final Bench bench = new Bench();
    private final UnsavedChangesGuard safekeeping = bench.workbench.safekeeping;

    private Document open() {
        bench.files.put(FILE, UserFiles.Content.of(TEXT));
        bench.workbench.start(List.of(FILE));
        return bench.document();
    }

    @Test
    void aNewerEditCancelsAnOlderPlan() {
        Document document = open();
        List<Integer> shown = new ArrayList<>();
        bench.workbench
                .planning
                .result()
                .addListener((property, before, after) ->
                        shown.add(after.plan().outcomes().size()));
        bench.holdsPlanner = true;
        document.text().set("workloads: [{name: a, kind: task}]");
        document.text().set("workloads: [{name: a, kind: task}, {name: b, kind: task}]");
        bench.held.forEach(Runnable::run);
        assertThat(shown).containsExactly(2);
    }

    @Test
    void aFileThatChangesIsReadAgainUnlessItHasEdits() {
        Document document = open();
        bench.files.put(FILE, UserFiles.Content.of(TEXT + "# one"));
        safekeeping.checkDisk();
        assertThat(document.text().get()).endsWith("# one");
        document.text().set(TEXT + "# mine");
        bench.files.put(FILE, UserFiles.Content.of(TEXT + "# two"));
        safekeeping.save(document, () -> {});
        assertThat(bench.files.get(FILE).text()).endsWith("# two");
        bench.answer("Overwrite");
        assertThat(bench.files.get(FILE).text()).endsWith("# mine");
    }

    @Test
    void aSaveThatFailsKeepsTheDocumentOpenAndEdited() {
        Document document = open();
        document.text().set("# mine");
        bench.diskIsFull = true;
        safekeeping.close(document);
        bench.answer("Save");
        assertThat(bench.questions).last().asString().startsWith("Cannot save");
        assertThat(bench.workbench.workspace.documents())
                .singleElement()
                .matches(open -> open.dirty().get());
    }

    @Test
    void unsavedTextOutlivesTheProcessAndStillNoticesAChangeOnDisk() {
        open().text().set(TEXT + "# mine");
        safekeeping.keepUnsaved();
        Bench next = new Bench();
        next.unsaved = bench.unsaved;
        next.files.put(FILE, UserFiles.Content.of(TEXT + "# theirs"));
        next.workbench.start(List.of());
        assertThat(next.document().text().get()).endsWith("# mine");
        assertThat(next.document().changedOnDisk().get()).isTrue();
    }

    @Test
    void anExampleMakesWayForAFileOnlyWhileItIsUntouched() {
        bench.workbench.start(List.of());
        assertThat(open().id()).isEqualTo(FILE.toString());
        assertThat(bench.workbench.workspace.documents()).hasSize(1);
        bench.workbench.openExample(Embedded.example("tour"));
        bench.document().text().set(TEXT + "# mine");
        open();
        assertThat(bench.workbench.workspace.inputs())
                .extracting(document -> document.text().get())
                .contains(TEXT + "# mine");
    }

    @Test
    void aFixIsNotAppliedToTextThatHasChangedSince() {
        bench.workbench.start(List.of());
        List<FixApplier.Offer> offers = new ArrayList<>();
        bench.workbench.fixes.prove(
                bench.result().analysis().findings().get(0), proofs -> offers.addAll(proofs.offers()));
        bench.document().text().set("# moved\n" + bench.document().text().get());
        bench.workbench.fixes.apply(offers.get(0));
        assertThat(bench.document().text().get()).contains("H1000");
    }

    @Test
    void aSecondClusterOffersToCloseTheFirstAndItsSelectorGoesWithIt() {
        Bench bench = new Bench();
        for (String name : List.of("a", "b")) {
            Path file = Path.of("/" + name + ".yaml").toAbsolutePath();
            bench.files.put(file, UserFiles.Content.of("cluster: {nodes: [{id: " + name + ", resources: {CPU: 1}}]}"));
            bench.workbench.workspace.open(List.of(file));
            bench.workbench.selection.lit().set(Selector.of("zone", "a"));
        }
        bench.answer("Close the first");
        assertThat(bench.result().cards()).extracting(card -> card.node().id()).containsExactly("b");
        assertThat(bench.workbench.selection.lit().get()).isNull();
    }
}
