package dev.berth.views.topology;

import dev.berth.engine.cluster.Slice;
import dev.berth.engine.source.Lists;
import dev.berth.views.model.Result;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.HasTools;
import dev.berth.views.widget.Legend;
import dev.berth.views.widget.Palette;
import dev.berth.views.widget.Picture;
import dev.berth.views.widget.Ui;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Polygon;
import org.controlsfx.control.SegmentedButton;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** One slice, as a mesh or as a block that a drag or the arrow keys turn. Page Up and Page Down go through the slices. */
public final class TopologyView extends BorderPane implements HasTools {
    private static final int MOST_LISTED = 40;

    private final Workbench bench;
    private final Picture picture = Ui.id("topology", new Picture(this::paint));
    private final Label title = Ui.id("topology-title", Ui.label("", "strong"));
    private final Label caption = Ui.id("topology-caption", Ui.wrapped("", "muted"));
    private final Label note = Ui.wrapped("", "muted", "note");
    private final ToggleButton flat = new ToggleButton("2D");
    private final ToggleButton turned = new ToggleButton("3D");
    private final Legend legend;
    private final BorderPane body = new BorderPane(picture);
    private final Node empty =
            Ui.empty(Feather.BOX, "No TPU slice runs or launches in this plan. File › Examples has some.");
    private final HBox tools;
    private @Nullable SliceModel model;
    private double yaw = 0.6;
    private double pitch = 0.42;
    private Point2D dragFrom = Point2D.ZERO;

    public TopologyView(Workbench bench) {
        this.bench = bench;
        legend = new Legend(bench);
        Supplier<List<MenuItem>> items = () -> slices().stream()
                .limit(MOST_LISTED)
                .map(each ->
                        Ui.item(each.name() + "  " + each.shapeName(), () -> bench.selection.pickSlice(each.name())))
                .toList();
        MenuButton slices = Ui.styled(Ui.menu("Slice", items), "quiet");
        SegmentedButton views = new SegmentedButton(flat, turned);
        views.getToggleGroup().selectedToggleProperty().addListener((property, before, after) -> {
            if (after == null) {
                before.setSelected(true);
            }
            picture.repaint();
        });
        tools = Ui.row(slices, views);
        body.setTop(Ui.styled(new VBox(2, title, caption), "caption"));
        body.setBottom(new VBox(note, legend));
        picture.setFocusTraversable(true);
        picture.setOnMousePressed(press -> {
            picture.requestFocus();
            dragFrom = new Point2D(press.getX(), press.getY());
        });
        picture.setOnMouseDragged(drag -> {
            turn((dragFrom.getX() - drag.getX()) / 120, (drag.getY() - dragFrom.getY()) / 160);
            dragFrom = new Point2D(drag.getX(), drag.getY());
        });
        picture.setOnMouseClicked(this::pickHost);
        picture.setOnKeyPressed(this::onKey);
        Ui.follow(this, this::refresh, bench.planning.result(), bench.selection.picks(), bench.dark);
    }

    private List<Slice> slices() {
        return bench.planning.current().map(Result::slices).orElse(List.of());
    }

    private void refresh() {
        SliceModel before = model;
        Optional<Slice> kept = Lists.first(
                slices(),
                each -> before != null && each.name().equals(before.slice().name()));
        model = bench.planning
                .current()
                .flatMap(result -> SliceModel.chosen(result, bench.selection)
                        .or(() -> kept)
                        .or(() -> slices().stream().findFirst())
                        .map(slice -> SliceModel.of(result, slice)))
                .orElse(null);
        setCenter(model == null ? empty : body);
        tools.setDisable(model == null);
        if (model == null) {
            return;
        }
        if (before == null || !before.topology().equals(model.topology())) {
            (model.topology().length(2) > 1 ? turned : flat).setSelected(true);
        }
        title.setText(model.slice().name());
        caption.setText(model.caption());
        note.setText("Nominal arrangement, by worker id: Ray gives no chip coordinates."
                + (model.wraps(0) || model.wraps(1) ? " Blue stubs wrap around." : ""));
        legend.show(bench.planning.current().orElseThrow(), model.cards());
        picture.repaint();
    }

    private void onKey(KeyEvent key) {
        switch (key.getCode()) {
            case LEFT -> turn(0.15, 0);
            case RIGHT -> turn(-0.15, 0);
            case UP -> turn(0, -0.1);
            case DOWN -> turn(0, 0.1);
            case PAGE_UP, PAGE_DOWN -> {
                List<String> names = slices().stream().map(Slice::name).toList();
                bench.selection.pickSlice(names.get(Math.floorMod(
                        names.indexOf(title.getText()) + (key.getCode() == KeyCode.PAGE_UP ? -1 : 1), names.size())));
            }
            default -> {
                return;
            }
        }
        key.consume();
    }

    private void turn(double around, double over) {
        yaw += around;
        pitch = Math.max(0.12, Math.min(Math.PI / 2, pitch + over));
        picture.repaint();
    }

    private Projection projection(SliceModel shown) {
        return turned.isSelected()
                ? Projection.Turned.fitting(shown.topology(), yaw, pitch, picture.getWidth(), picture.getHeight())
                : Projection.Flat.fitting(shown.topology(), picture.getWidth(), picture.getHeight());
    }

    private void pickHost(MouseEvent click) {
        SliceModel shown = model;
        if (shown == null || !click.isStillSincePress()) {
            return;
        }
        Projection projection = projection(shown);
        shown.hosts().stream()
                .filter(host -> new Polygon(TopologyPainter.corners(shown, projection, host).stream()
                                .flatMapToDouble(corner -> DoubleStream.of(corner.getX(), corner.getY()))
                                .toArray())
                        .contains(click.getX(), click.getY()))
                .max(Comparator.comparingInt(SliceModel.Host::z))
                .map(SliceModel.Host::card)
                .ifPresent(card -> bench.selection.pickNode(card.node()));
    }

    private void paint(GraphicsContext g) {
        SliceModel shown = model;
        Result result = bench.planning.result().get();
        if (shown != null && result != null) {
            Palette palette = Palette.of(bench.dark.get());
            new TopologyPainter(g, palette, result, shown, projection(shown), bench.selection).paint();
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
}
