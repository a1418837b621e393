package dev.berth.views.inspector;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.WorkloadExplanation;
import dev.berth.engine.explain.evidence.SelectorMatch;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.input.InputException;
import dev.berth.engine.wording.Words;
import dev.berth.views.inspector.CheckTable.Cell;
import dev.berth.views.state.planning.FixApplier;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.state.selection.Selection;
import dev.berth.views.widget.CodeStyledText;
import dev.berth.views.widget.FactTable;
import dev.berth.views.widget.FixChooser;
import dev.berth.views.widget.Ui;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Draws the page of whatever is picked. Each part keeps its nodes from page to page, and one that is equal is left alone. */
public final class InspectorView extends StackPane {
    /** The nodes of one block, which can show any other of its type. */
    private static final class Part {
        final Node node;
        final Consumer<InspectorBlock> painter;

        @Nullable
        InspectorBlock shown;

        <B extends InspectorBlock> Part(Class<B> type, Node node, Consumer<B> painter) {
            this.node = node;
            this.painter = block -> painter.accept(type.cast(block));
        }
    }

    private final PlanContext context;
    private final FixApplier fixes;
    private final FixChooser fixChooser;
    private final VBox page = Ui.id("inspector", Ui.styled(new VBox(), "page"));
    private final ScrollPane scroll = Ui.scrolling(page);
    private final Node empty = Ui.empty(Feather.INFO, "Open a file, then pick a workload or a node.");
    private List<Part> parts = List.of();
    private int drawnPick = -1;

    public InspectorView(PlanContext context, FixApplier fixes, FixChooser fixChooser) {
        this.context = context;
        this.fixes = fixes;
        this.fixChooser = fixChooser;
        scroll.setAccessibleText("Inspector");
        getChildren().addAll(scroll, empty);
        Ui.follow(
                this,
                this::refresh,
                context.planner().result(),
                context.planner().refusal(),
                context.selection().picks());
    }

    private void refresh() {
        Selection selection = context.selection();
        InputException refusal = context.planner().refusal().get();
        empty.setVisible(context.planner().current().isEmpty() && refusal == null);
        scroll.setVisible(!empty.isVisible());
        if (refusal != null) {
            show(Lists.map(context.planner().problems(), InspectorBlock.Card::new));
            return;
        }
        int pick = selection.picks().get();
        String workload = selection.workload();
        String node = selection.node();
        String slice = selection.slice();
        Finding finding = selection.finding();
        context.planner().ask(result -> InspectorPages.of(result, workload, node, slice, finding), blocks -> {
            if (pick == selection.picks().get() && context.planner().refusal().get() == null) {
                show(blocks);
                scroll.setVvalue(pick == drawnPick ? scroll.getVvalue() : 0);
                drawnPick = pick;
            }
        });
    }

    private void show(List<? extends InspectorBlock> blocks) {
        List<Part> spare = new ArrayList<>(parts);
        parts = new ArrayList<>();
        for (InspectorBlock block : blocks) {
            Part part = Lists.first(spare, each -> each.shown != null && each.shown.getClass() == block.getClass())
                    .orElseGet(() -> part(block));
            spare.remove(part);
            parts.add(part);
            // A finding's fixes are proven anew on each plan.
            if (block instanceof InspectorBlock.Card || !block.equals(part.shown)) {
                part.shown = block;
                part.painter.accept(block);
            }
        }
        List<Node> nodes = page.getChildren();
        spare.forEach(part -> nodes.remove(part.node));
        for (int at = 0; at < parts.size(); at++) {
            Node node = parts.get(at).node;
            if (nodes.indexOf(node) != at) {
                nodes.remove(node);
                nodes.add(at, node);
            }
        }
    }

    private Part part(InspectorBlock block) {
        if (block instanceof InspectorBlock.Title) {
            return title();
        }
        if (block instanceof InspectorBlock.Heading) {
            Label label = Ui.wrapped("", "heading");
            return new Part(InspectorBlock.Heading.class, label, heading -> label.setText(heading.text()));
        }
        if (block instanceof InspectorBlock.Words) {
            CodeStyledText prose = new CodeStyledText("muted");
            return new Part(InspectorBlock.Words.class, prose, words -> prose.show(words.text()));
        }
        if (block instanceof InspectorBlock.Facts) {
            FactTable table = new FactTable();
            return new Part(InspectorBlock.Facts.class, table, facts -> table.show(facts.facts()));
        }
        if (block instanceof InspectorBlock.Pairs) {
            PairList list = new PairList(context);
            return new Part(InspectorBlock.Pairs.class, list, pairs -> list.show(pairs.pairs()));
        }
        if (block instanceof InspectorBlock.Card first) {
            FindingCard card = new FindingCard(context.planner(), fixes, fixChooser, first.problem());
            return new Part(InspectorBlock.Card.class, card, next -> card.show(next.problem()));
        }
        return block instanceof InspectorBlock.Clauses ? clauses() : grid();
    }

    private static Part title() {
        Label name = Ui.wrapped("", "page-title");
        Label standing = Ui.label("", "standing");
        Label detail = Ui.wrapped("", "muted");
        standing.setMinWidth(USE_PREF_SIZE);
        return new Part(InspectorBlock.Title.class, new VBox(2, Ui.row(name, standing), detail), title -> {
            name.setText(title.name());
            List<Object> icon = Arrays.asList(title.status(), title.alarm());
            if (!icon.equals(name.getUserData())) {
                name.setUserData(icon);
                name.setGraphic(title.status() == null ? null : Ui.icon(title.status(), title.alarm()));
            }
            standing.setText(title.standing());
            standing.pseudoClassStateChanged(
                    PseudoClass.getPseudoClass("live"), title.standing().equals("live"));
            Ui.show(standing, !title.standing().isEmpty());
            detail.setText(title.detail());
        });
    }

    private static Part clauses() {
        CheckTable table = new CheckTable();
        return new Part(InspectorBlock.Clauses.class, table, clauses -> {
            String heading = clauses.steps().size() == 1 ? "matches" : "alone → with those above";
            List<List<Cell>> rows = new ArrayList<>(
                    List.of(Lists.map(List.of(heading, "nodes", "types"), text -> new Cell(text, "head"))));
            for (SelectorMatch.Step step : clauses.steps()) {
                String tone = step.nodesSoFar() + step.typesSoFar() == 0 ? "bad" : "";
                rows.add(List.of(
                        new Cell(
                                step.clause().toString().replace("ray.io/", ""),
                                "",
                                step.clause().toString()),
                        new Cell(count(step.nodesAlone(), step.nodesSoFar()), tone),
                        new Cell(count(step.typesAlone(), step.typesSoFar()), tone)));
            }
            table.show(rows);
        });
    }

    private static String count(int alone, int soFar) {
        return alone == soFar ? String.valueOf(alone) : alone + "→" + soFar;
    }

    /** The checks are numbered, because their names are too long to head a column. */
    private static Part grid() {
        Label key = Ui.wrapped("", "muted", "small-text");
        CheckTable table = new CheckTable();
        Label more = Ui.label("", "muted", "small-text");
        return new Part(InspectorBlock.Grid.class, new VBox(4, key, table, more), grid -> {
            List<Integer> numbers =
                    IntStream.rangeClosed(1, grid.checks().size()).boxed().toList();
            key.setText(String.join(
                    "\n",
                    Lists.map(
                            numbers,
                            check -> check + ": " + grid.checks().get(check - 1).replace("ray.io/", ""))));
            List<List<Cell>> rows = new ArrayList<>();
            rows.add(row(new Cell("node", "head"), Lists.map(numbers, check -> new Cell(check.toString(), "head"))));
            for (WorkloadExplanation.Row row : grid.rows()) {
                rows.add(row(
                        new Cell(row.name(), "", row.name() + " " + row.verdict()),
                        Lists.map(
                                row.passes(),
                                passes -> passes ? new Cell("✓", "good", "passes") : new Cell("✗", "bad", "fails"))));
            }
            table.show(rows);
            more.setText(Words.count(grid.leftOut(), "more node") + " not shown");
            Ui.show(more, grid.leftOut() > 0);
        });
    }

    private static List<Cell> row(Cell first, List<Cell> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toList();
    }

    @Override
    public void requestFocus() {
        Optional.ofNullable(page.lookup(".apply-fix")).orElse(scroll).requestFocus();
    }
}
