package dev.berth.views.fleet;

import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.Lists;
import dev.berth.views.model.NodeCard;
import dev.berth.views.model.Result;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.HasTools;
import dev.berth.views.widget.Legend;
import dev.berth.views.widget.Palette;
import dev.berth.views.widget.Picture;
import dev.berth.views.widget.Ui;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ScrollBar;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Every node, by type or by any label. Drag or scroll to pan; Ctrl and the wheel, or + and -, zoom; the arrow keys walk the nodes. */
public final class FleetView extends BorderPane implements HasTools {
    private static final String BY_TYPE = "By type";

    private final Workbench bench;
    private final ObservableValue<@Nullable Result> drawn;
    private final Picture picture = Ui.id("fleet", new Picture(this::paint));
    private final ScrollBar scroll = new ScrollBar();
    private final Legend legend;
    private final MenuButton grouping;
    private final Label hover = Ui.label("", "hover");
    private final Node empty = Ui.empty(Feather.GRID, "No nodes yet. Open a manifest, or connect to a cluster.");
    private final HBox tools;
    private List<FleetLayout.Section> sections = List.of();
    private @Nullable FleetLayout layout;
    private double laidOutWidth;
    private double laidOutHeight;
    private String key = "";
    private int size;
    private boolean fits = true;
    private double dragFrom;

    public FleetView(Workbench bench) {
        this(bench, bench.planning.result());
    }

    public FleetView(Workbench bench, ObservableValue<@Nullable Result> drawn) {
        this.bench = bench;
        this.drawn = drawn;
        legend = new Legend(bench);
        grouping = Ui.styled(Ui.menu(BY_TYPE, this::groupings), "quiet");
        grouping.setMinWidth(56);
        grouping.setMaxWidth(130);
        tools = Ui.row(
                grouping,
                Ui.iconButton(Feather.MINUS, "Zoom out", () -> zoom(-1)),
                Ui.iconButton(Feather.PLUS, "Zoom in", () -> zoom(1)),
                Ui.iconButton(Feather.MAXIMIZE, "Fit", () -> zoom(0)));
        scroll.setOrientation(Orientation.VERTICAL);
        scroll.setUnitIncrement(30);
        scroll.valueProperty().addListener((property, before, after) -> picture.repaint());
        StackPane.setAlignment(scroll, Pos.CENTER_RIGHT);
        StackPane.setAlignment(hover, Pos.BOTTOM_LEFT);
        hover.visibleProperty().bind(hover.textProperty().isNotEmpty());
        hover.setMouseTransparent(true);
        setCenter(new StackPane(picture, scroll, hover, empty));
        setBottom(legend);
        listen();
        Ui.follow(this, this::regroup, drawn, bench.dark);
        Ui.follow(this, picture::repaint, bench.selection.lit());
        Ui.follow(this, this::showSelection, bench.selection.picks());
    }

    private void listen() {
        picture.setFocusTraversable(true);
        picture.setOnScroll(wheel -> {
            if (wheel.isShortcutDown() && wheel.getDeltaY() != 0) {
                zoom(wheel.getDeltaY() > 0 ? 1 : -1);
            } else {
                pan(scroll.getValue() - wheel.getDeltaY());
            }
        });
        picture.setOnMousePressed(press -> {
            picture.requestFocus();
            dragFrom = scroll.getValue() + press.getY();
        });
        picture.setOnMouseDragged(drag -> pan(dragFrom - drag.getY()));
        picture.setOnMouseMoved(move -> hover.setText(tileAt(move)
                .map(FleetLayout.Tile::card)
                .map(card -> card.node().shortName() + " · " + card.state().phrase
                        + (card.total() == 0 || card.state() == NodeCard.State.TAKEN_AWAY
                                ? ""
                                : " · " + card.usage(card.resource()) + " " + card.resource())
                        + (card.tenants().isEmpty() ? "" : " · " + card.holders()))
                .orElse("")));
        picture.setOnMouseExited(exit -> hover.setText(""));
        picture.setOnMouseClicked(click -> {
            if (click.isStillSincePress()) {
                Optional<String> slice = shown().stream()
                        .flatMap(all -> all.frames().stream())
                        .filter(frame -> frame.box().contains(click.getX(), click.getY() + scroll.getValue()))
                        .map(FleetLayout.Frame::slice)
                        .findFirst();
                tileAt(click)
                        .ifPresentOrElse(
                                tile -> bench.selection.pickNode(tile.card().node()),
                                () -> slice.ifPresentOrElse(bench.selection::pickSlice, bench.selection::clear));
            }
        });
        picture.setOnKeyPressed(this::onKey);
    }

    private void onKey(KeyEvent pressed) {
        if (pressed.isShortcutDown() || pressed.isAltDown()) {
            return;
        }
        switch (pressed.getCode()) {
            case LEFT, UP -> step(-1);
            case RIGHT, DOWN -> step(1);
            case PLUS, EQUALS, ADD -> zoom(1);
            case MINUS, SUBTRACT -> zoom(-1);
            case DIGIT0 -> zoom(0);
            case PAGE_DOWN -> pan(scroll.getValue() + picture.getHeight());
            case PAGE_UP -> pan(scroll.getValue() - picture.getHeight());
            default -> {
                return;
            }
        }
        pressed.consume();
    }

    /** What is drawn, once it has been. */
    public Optional<FleetLayout> shown() {
        return Optional.ofNullable(layout);
    }

    private Optional<FleetLayout.Tile> tileAt(MouseEvent mouse) {
        return shown().flatMap(all -> all.tileAt(mouse.getX(), mouse.getY() + scroll.getValue()));
    }

    private void step(int direction) {
        shown().filter(all -> !all.tiles().isEmpty()).ifPresent(all -> {
            int next = all.tileOf(bench.selection.node())
                    .map(old -> all.tiles().indexOf(old) + direction)
                    .orElse(0);
            FleetLayout.Tile tile =
                    all.tiles().get(Math.floorMod(next, all.tiles().size()));
            bench.selection.pickNode(tile.card().node());
        });
    }

    private List<MenuItem> groupings() {
        Stream<String> keys = current().stream()
                .flatMap(result -> result.analysis().catalog().keys().stream())
                .filter(each -> !each.equals(Labels.NODE_ID))
                .limit(40);
        return Stream.concat(Stream.of(""), keys)
                .map(each -> Ui.item(each.isEmpty() ? BY_TYPE : each, () -> {
                    key = each;
                    grouping.setText(each.isEmpty() ? BY_TYPE : "By " + each.replaceFirst(".*/", ""));
                    regroup();
                }))
                .toList();
    }

    private Optional<Result> current() {
        return Optional.ofNullable(drawn.getValue());
    }

    private void regroup() {
        List<NodeCard> cards = current().map(Result::cardsWithTakenAway).orElse(List.of());
        sections = FleetLayout.sections(cards, key);
        layout = null;
        empty.setVisible(cards.isEmpty());
        Ui.show(legend, !cards.isEmpty());
        current().ifPresent(result -> legend.show(result, cards));
        picture.repaint();
    }

    /** By a step, or with 0 to fit. */
    private void zoom(int steps) {
        fits = steps == 0;
        size = Math.max(0, Math.min(FleetLayout.SIZES.size() - 1, size + steps));
        layout = null;
        picture.repaint();
    }

    private void pan(double top) {
        scroll.setValue(Math.max(0, Math.min(scroll.getMax(), top)));
    }

    private void showSelection() {
        shown().flatMap(all -> Lists.first(all.tiles(), tile -> isPicked(tile.card())))
                .map(FleetLayout.Tile::box)
                .filter(box ->
                        box.getMinY() < scroll.getValue() || box.getMaxY() > scroll.getValue() + picture.getHeight())
                .ifPresent(box -> pan(box.getMinY() - picture.getHeight() / 3));
        picture.repaint();
    }

    private void paint(GraphicsContext g) {
        FleetLayout current = layout;
        if (current == null || laidOutWidth != picture.getWidth() || laidOutHeight != picture.getHeight()) {
            laidOutWidth = picture.getWidth();
            laidOutHeight = picture.getHeight();
            size = fits ? FleetLayout.fittingSize(sections, laidOutWidth, laidOutHeight) : size;
            current = FleetLayout.of(sections, size, laidOutWidth);
            layout = current;
            double position = scroll.getMax() > 0 ? scroll.getValue() / scroll.getMax() : 0;
            scroll.setMax(Math.max(0, current.height() - laidOutHeight));
            scroll.setVisibleAmount(scroll.getMax() * laidOutHeight / current.height());
            scroll.setBlockIncrement(laidOutHeight);
            scroll.setVisible(scroll.getMax() > 0);
            pan(position * scroll.getMax());
        }
        Result result = drawn.getValue();
        Selector lit = bench.selection.lit().get();
        if (result != null) {
            BitSet matching = lit == null ? null : result.match(lit).nodes();
            new FleetPainter(g, Palette.of(bench.dark.get()), result, bench.selection, matching)
                    .paint(current, scroll.getValue(), laidOutWidth, laidOutHeight);
        }
    }

    @Override
    public Node tools() {
        return tools;
    }

    @Override
    public void requestFocus() {
        picture.requestFocus();
    }

    private boolean isPicked(NodeCard card) {
        String node = bench.selection.node();
        String slice = bench.selection.slice();
        return card.node().id().equals(node)
                || card.holds(bench.selection.workload())
                || (node == null && slice != null && slice.equals(card.node().slice()));
    }
}
