package dev.berth.views.groups;

import dev.berth.engine.finding.Severity;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.Palette;
import dev.berth.views.widget.Picture;
import dev.berth.views.widget.Ui;
import java.util.List;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Every placement group, the split ones first. */
public final class GroupsView extends ListView<GroupModel> {
    private boolean refreshing;

    public GroupsView(Workbench bench) {
        setId("groups");
        setPlaceholder(Ui.empty(
                Feather.GIT_MERGE,
                "No placement groups. Add a placement_group, train or tpu_slice workload to see its bundles here."));
        setCellFactory(list -> new ListCell<>() {
            @Override
            protected void updateItem(@Nullable GroupModel group, boolean empty) {
                super.updateItem(group, empty);
                setPrefWidth(0);
                setGraphic(group == null ? null : card(bench, group));
            }
        });
        getSelectionModel().selectedItemProperty().addListener((property, before, group) -> {
            if (group != null && !refreshing) {
                bench.selection.pickWorkload(group.outcome().name());
            }
        });
        Runnable reload = () -> {
            refreshing = true;
            getItems().setAll(bench.planning.current().map(GroupModel::of).orElse(List.of()));
            refresh();
            refreshing = false;
            showSelection(bench.selection.workload());
        };
        Ui.follow(this, reload, bench.planning.result(), bench.dark);
        Ui.follow(this, () -> showSelection(bench.selection.workload()), bench.selection.picks());
    }

    private void showSelection(@Nullable String workload) {
        GroupModel selected = getSelectionModel().getSelectedItem();
        if (selected != null && selected.outcome().name().equals(workload)) {
            return;
        }
        refreshing = true;
        getSelectionModel().clearSelection();
        IntStream.range(0, getItems().size())
                .filter(at -> getItems().get(at).outcome().name().equals(workload))
                .findFirst()
                .ifPresent(at -> {
                    getSelectionModel().select(at);
                    scrollTo(at);
                });
        refreshing = false;
    }

    private static Node card(Workbench bench, GroupModel group) {
        GroupPainter painter = new GroupPainter(group);
        Picture picture = new Picture(g ->
                painter.paint(g, Palette.of(bench.dark.get()), g.getCanvas().getWidth()));
        picture.setPrefHeight(painter.height());
        picture.setMinHeight(painter.height());
        Node icon = group.isSplit()
                ? Ui.icon(Severity.ERROR)
                : Ui.icon(group.outcome().status());
        Node verdict = Ui.label(group.verdict(), group.isSplit() ? "badge-error" : "muted");
        return new VBox(8, Ui.row(icon, Ui.label(group.title(), "strong"), verdict), picture);
    }
}
