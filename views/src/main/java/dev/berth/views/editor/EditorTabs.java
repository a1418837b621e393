package dev.berth.views.editor;

import dev.berth.views.model.Document;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.InWindowDialogs;
import dev.berth.views.widget.Ui;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.InvalidationListener;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;

/** A tab for each open document. */
public final class EditorTabs extends StackPane {
    private final Workbench bench;
    private final InWindowDialogs overlays;
    private final TabPane pane = Ui.styled(new TabPane(), "editor-tabs");
    private final Map<Document, Tab> tabs = new HashMap<>();
    private final Node empty;
    private boolean syncing;

    public EditorTabs(Workbench bench, InWindowDialogs overlays, Node... firstSteps) {
        this.bench = bench;
        this.overlays = overlays;
        empty = Ui.empty(
                Feather.FILE_PLUS,
                "Open a KubeRay manifest, a Serve config, a Python program or a scenario, or drop one here.",
                firstSteps);
        pane.setAccessibleText("Open files");
        pane.setTabClosingPolicy(TabPane.TabClosingPolicy.ALL_TABS);
        getChildren().addAll(pane, empty);
        setMinWidth(0);
        bench.workspace.documents().addListener((InvalidationListener) changed -> sync());
        bench.workspace.active().addListener((property, before, after) -> sync());
        pane.getSelectionModel().selectedItemProperty().addListener((property, before, tab) -> {
            if (!syncing && tab != null) {
                bench.workspace.active().set((Document) tab.getUserData());
            }
        });
        bench.workspace
                .jump()
                .addListener((property, before, jump) -> active().ifPresent(editor -> editor.jumpTo(jump)));
        sync();
    }

    public Optional<Editor> active() {
        return Optional.ofNullable(tabs.get(bench.workspace.active().get())).map(tab -> (Editor) tab.getContent());
    }

    private void sync() {
        syncing = true;
        List<Document> documents = bench.workspace.documents();
        tabs.keySet().retainAll(documents);
        pane.getTabs().retainAll(tabs.values());
        documents.stream().filter(document -> !tabs.containsKey(document)).forEach(this::add);
        Optional.ofNullable(tabs.get(bench.workspace.active().get())).ifPresent(pane.getSelectionModel()::select);
        empty.setVisible(documents.isEmpty());
        pane.setVisible(!documents.isEmpty());
        syncing = false;
    }

    /** A tab is as wide as its text, so one long name would push the others out of view. Names differ most at their ends. */
    private static String shortened(String name) {
        return name.replaceFirst("^(.{12}).{4,}(.{14})$", "$1…$2");
    }

    private void add(Document document) {
        Tab tab = new Tab("", new Editor(bench, overlays, document));
        tab.setUserData(document);
        tab.textProperty()
                .bind(Bindings.createStringBinding(
                        () -> shortened(document.name().get())
                                + (document.dirty().get() ? " •" : ""),
                        document.name(),
                        document.dirty()));
        Tooltip name = new Tooltip();
        name.textProperty().bind(document.name());
        tab.setTooltip(name);
        tab.setGraphic(Ui.icon(document.isReadOnly() ? Feather.LOCK : Feather.FILE_TEXT));
        tab.setOnCloseRequest(request -> {
            request.consume();
            bench.safekeeping.close(document);
        });
        tabs.put(document, tab);
        pane.getTabs().add(tab);
    }
}
