package dev.berth.views.tree;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.state.selection.Selection;
import dev.berth.views.widget.Ui;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.TreeCell;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The cluster and its workloads. A branch's children are made when it opens, and what is open stays so across plans. */
public final class ClusterTree extends TreeView<ClusterTreeEntry> {
    private final PlanContext context;
    private final Set<String> open = new HashSet<>(Set.of(ClusterTreeEntry.CLUSTER, ClusterTreeEntry.WORKLOADS));
    /** Jobs start open, unlike the other branches. */
    private final Set<String> closed = new HashSet<>();

    private boolean refreshing;

    public ClusterTree(PlanContext context) {
        this.context = context;
        setId("tree");
        setShowRoot(false);
        setFixedCellSize(24);
        setRoot(new TreeItem<>());
        setCellFactory(tree -> new Row());
        getSelectionModel().selectedItemProperty().addListener((property, before, item) -> {
            if (item instanceof Item picked && !refreshing) {
                pick(picked.branch);
            }
        });
        setOnMouseClicked(click -> {
            if (click.getClickCount() == 2) {
                reveal();
            }
        });
        setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER && !key.isAltDown()) {
                reveal();
            }
        });
        Ui.follow(this, this::rebuild, context.planner().result());
        Ui.follow(this, () -> showSelection(true), context.selection().picks());
    }

    private void rebuild() {
        refreshing = true;
        fill(getRoot(), context.planner().current().map(ClusterTreeEntry::of).orElse(List.of()));
        refreshing = false;
        showSelection(false);
    }

    /** Keeps the items where the same branches come back, so that a new plan neither scrolls nor flickers. */
    private void fill(TreeItem<ClusterTreeEntry> parent, List<ClusterTreeEntry> branches) {
        List<TreeItem<ClusterTreeEntry>> items = parent.getChildren();
        if (!Lists.map(items, item -> item.getValue().key()).equals(Lists.map(branches, ClusterTreeEntry::key))) {
            parent.getChildren()
                    .setAll(branches.stream()
                            .<TreeItem<ClusterTreeEntry>>map(Item::new)
                            .toList());
            return;
        }
        for (int at = 0; at < items.size(); at++) {
            Item item = (Item) items.get(at);
            item.branch = branches.get(at);
            if (item.isExpanded()) {
                fill(item, item.branch.children().get());
            }
        }
        if (parent.equals(getRoot())) {
            lookupAll(".tree-cell").forEach(cell -> ((Row) cell).draw());
        }
    }

    private void pick(ClusterTreeEntry branch) {
        if (branch.subject() instanceof WorkloadOutcome outcome) {
            context.selection().pickWorkload(outcome.name());
        } else if (branch.subject() instanceof ClusterTreeEntry.LiveWork live) {
            context.selection().pickWorkload(live.plannedName());
        } else if (branch.subject() instanceof NodeSummary card) {
            context.selection().pickNode(card.node());
        } else if (branch.subject() instanceof TpuSlice slice) {
            context.selection().pickSlice(slice.name());
        } else {
            context.selection().clear();
        }
        boolean isType = branch.key().startsWith("type ") && branch.subject() != null;
        boolean selects = isType && Labels.valueProblem(branch.title()).isEmpty();
        context.selection().lit().set(selects ? Selector.of(Labels.NODE_GROUP, branch.title()) : null);
    }

    private void reveal() {
        Object subject = getSelectionModel().getSelectedItem() instanceof Item item ? item.branch.subject() : null;
        Origin place = originOf(subject);
        if (place != null) {
            context.planner().reveal(place.location(), true);
        }
    }

    private void showSelection(boolean scrolls) {
        Selection selection = context.selection();
        String key = entryKeyOf(selection);
        TreeItem<ClusterTreeEntry> selected = getSelectionModel().getSelectedItem();
        if ((selected != null && selected.getValue().key().equals(key)) || (isFocused() && scrolls)) {
            return;
        }
        refreshing = true;
        Optional<TreeItem<ClusterTreeEntry>> found = shown(getRoot())
                .filter(item -> item.getValue().key().equals(key))
                .findFirst();
        if (found.isPresent() || !isFocused()) {
            getSelectionModel().clearSelection();
        }
        found.ifPresent(item -> {
            getSelectionModel().select(item);
            if (scrolls
                    && lookupAll(".tree-cell").stream()
                            .noneMatch(cell -> cell.isVisible() && item.equals(((Row) cell).getTreeItem()))) {
                scrollTo(Math.max(0, getRow(item) - 4));
            }
        });
        refreshing = false;
    }

    private static Stream<TreeItem<ClusterTreeEntry>> shown(TreeItem<ClusterTreeEntry> parent) {
        return parent.getChildren().stream()
                .flatMap(item -> item.isExpanded() ? Stream.concat(Stream.of(item), shown(item)) : Stream.of(item));
    }

    /** Holds the newest branch of its key; its value has only the key, since setting thousands of values fires as many events. */
    private final class Item extends TreeItem<ClusterTreeEntry> {
        ClusterTreeEntry branch;

        Item(ClusterTreeEntry first) {
            super(new ClusterTreeEntry(first.key(), first.title(), "", null, List::of));
            branch = first;
            expandedProperty().addListener((property, before, expanded) -> {
                if (expanded) {
                    if (!(branch.subject() instanceof ClusterTreeEntry.Job)) {
                        open.add(branch.key());
                    }
                    closed.remove(branch.key());
                    fill(this, branch.children().get());
                } else {
                    open.remove(branch.key());
                    closed.add(branch.key());
                }
            });
            setExpanded(
                    first.subject() instanceof ClusterTreeEntry.Job
                            ? !closed.contains(first.key())
                            : open.contains(first.key()));
        }

        @Override
        public boolean isLeaf() {
            return branch.isLeaf();
        }
    }

    /** A status, or the glyph of something that has none. */
    private static Object iconOf(@Nullable Object subject) {
        if (subject instanceof WorkloadOutcome outcome) {
            return outcome.status();
        }
        if (subject instanceof ClusterTreeEntry.LiveWork live) {
            return live.status();
        }
        if (subject instanceof ClusterTreeEntry.Job job) {
            return job.status().runs() ? Feather.BRIEFCASE : job.status();
        }
        if (subject instanceof NodeSummary) {
            return Feather.SERVER;
        }
        return subject instanceof TpuSlice ? Feather.BOX : Feather.LAYERS;
    }

    private final class Row extends TreeCell<ClusterTreeEntry> {
        private final Label title = new Label();
        private final Label detail = Ui.label("", "muted", "small-text");
        private final HBox content = Ui.row(title, Ui.growing(detail));
        private Object iconKind = "";

        Row() {
            setPrefWidth(0);
            content.prefWidthProperty().bind(widthProperty());
            // Names of node types differ as often at the end as at the start.
            title.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            // The count gets only what the name leaves.
            detail.setPrefWidth(0);
            detail.setMinWidth(0);
            detail.setMaxWidth(Double.MAX_VALUE);
            detail.setTextOverrun(OverrunStyle.WORD_ELLIPSIS);
        }

        @Override
        protected void updateItem(@Nullable ClusterTreeEntry branch, boolean empty) {
            super.updateItem(branch, empty);
            draw();
        }

        void draw() {
            if (isEmpty() || !(getTreeItem() instanceof Item item)) {
                setGraphic(null);
                return;
            }
            Object subject = item.branch.subject();
            title.setText(item.branch.title());
            detail.setText(item.branch.detail());
            boolean heading = !item.branch.key().contains(" ");
            ShownPlan result = context.planner().current().orElse(null);
            Severity worst =
                    result != null && subject instanceof WorkloadOutcome outcome ? result.alarm(outcome) : null;
            Object kind = heading ? "heading" : requireNonNullElse(worst, iconOf(subject));
            if (!kind.equals(iconKind)) {
                iconKind = kind;
                title.getStyleClass().setAll("label", heading ? "strong" : "entry");
                title.setGraphic(createIcon(kind));
            }
            setGraphic(content);
        }
    }

    private static @Nullable Origin originOf(@Nullable Object subject) {
        if (subject instanceof WorkloadOutcome outcome) {
            return outcome.workload().place();
        }
        if (subject instanceof NodeSummary card) {
            return card.node().origin();
        }
        return subject instanceof NodeType type ? type.origin() : null;
    }

    private static String entryKeyOf(Selection selection) {
        if (selection.workload() != null) {
            return "workload " + selection.workload();
        }
        return selection.node() != null ? "node " + selection.node() : "slice " + selection.slice();
    }

    private static @Nullable FontIcon createIcon(Object kind) {
        if (kind instanceof Severity severity) {
            return Ui.icon(severity);
        }
        if (kind instanceof WorkloadStatus status) {
            return Ui.icon(status);
        }
        return kind instanceof Feather glyph ? Ui.icon(glyph) : null;
    }
}
