package dev.berth.views.topology;

import dev.berth.views.picture.Colouring;
import dev.berth.views.picture.Drawing;
import dev.berth.views.picture.DrawingViewport;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.topology.Projection.Pose;
import dev.berth.views.widget.Ui;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import javafx.animation.Interpolator;
import javafx.animation.KeyFrame;
import javafx.animation.KeyValue;
import javafx.animation.Timeline;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.geometry.Insets;
import javafx.geometry.Point2D;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.util.Duration;
import org.controlsfx.control.SegmentedButton;
import org.jspecify.annotations.Nullable;

/** One slice in detail. A drag, or Shift and the arrows, turn it; Space pulls it apart. */
final class SlicePane extends BorderPane {
    private static final Duration PULL = Duration.millis(260);
    private static final int MOST_HOSTS_AT_ONCE = 256;
    private static final String NOMINAL = "Nominal arrangement, by worker id: Ray gives no chip coordinates.";

    private final DrawingViewport<SliceDrawing> sheet;
    private final Label title = Ui.id("topology-title", Ui.label("", "strong"));
    private final Label caption = Ui.id("topology-caption", Ui.wrapped("", "muted"));
    private final Map<Pose, ToggleButton> buttons = new EnumMap<>(Pose.class);
    private final SegmentedButton poses = new SegmentedButton();
    private final DoubleProperty pulled = new SimpleDoubleProperty(1);
    private final Timeline pull = new Timeline(
            new KeyFrame(Duration.ZERO, new KeyValue(pulled, 0)),
            new KeyFrame(PULL, new KeyValue(pulled, 1, Interpolator.EASE_BOTH)));

    private @Nullable SliceModel model;
    private @Nullable Colouring colouring;

    /** Null until the user chooses. */
    private @Nullable Pose chosen;

    private volatile String name = "";
    private Pose pulledFrom = Pose.BLOCK;
    private double yaw = 0.62;
    private double pitch = 0.52;
    private Point2D dragFrom = Point2D.ZERO;

    SlicePane(PlanContext context) {
        sheet = new DrawingViewport<>(
                context,
                "topology",
                "Slice",
                "Page Up and Page Down change the layer, Shift and the arrows turn the slice, and Space pulls it apart.");
        add(Pose.BLOCK, "Block", "As one block");
        add(Pose.LAYERS, "Layers", "Pulled apart into layers");
        add(Pose.FLAT, "Flat", "Each layer from above");
        poses.setMinWidth(USE_PREF_SIZE);
        HBox head = new HBox(8, title, Ui.spacer(), poses);
        head.setAlignment(Pos.CENTER_LEFT);
        head.setMinHeight(22);
        VBox top = new VBox(head, caption);
        top.setPadding(new Insets(4, 8, 0, Drawing.MARGIN));
        Label note = Ui.label(NOMINAL, "muted");
        note.setStyle("-fx-font-size: 10.5px; -fx-padding: 0 12 3 12");
        setTop(top);
        setCenter(sheet);
        setBottom(note);
        setMinSize(0, 0);
        sheet.setOnMousePressed(press -> dragFrom = new Point2D(press.getX(), press.getY()));
        sheet.setOnMouseDragged(drag -> {
            turn((dragFrom.getX() - drag.getX()) / 160, (drag.getY() - dragFrom.getY()) / 200);
            dragFrom = new Point2D(drag.getX(), drag.getY());
        });
        sheet.setOnKeyPressed(this::onKey);
        pulled.addListener((property, before, after) -> draw());
    }

    private void add(Pose pose, String text, String meaning) {
        ToggleButton button = Ui.id("pose-" + text.toLowerCase(Locale.ROOT), new ToggleButton(text));
        button.setTooltip(new Tooltip(meaning));
        button.setAccessibleText(meaning);
        button.setOnAction(event -> choose(pose));
        buttons.put(pose, button);
        poses.getButtons().add(button);
    }

    void show(SliceModel slice, Colouring colours) {
        model = slice;
        colouring = colours;
        name = slice.name();
        title.setText(name);
        caption.setText(slice.caption());
        poses.setVisible(slice.topology().length(2) > 1);
        draw();
    }

    /** The name of the slice on show; any thread may ask. */
    String name() {
        return name;
    }

    /** A block by default, unless that would hide some hosts. */
    private Pose pose() {
        if (model == null || model.topology().length(2) == 1) {
            return Pose.FLAT;
        }
        if (chosen != null) {
            return chosen;
        }
        return Math.min(model.hostsAlong(0), model.hostsAlong(1)) == 1 ? Pose.BLOCK : Pose.LAYERS;
    }

    private void choose(Pose pose) {
        pulledFrom = pose();
        chosen = pose;
        if (pulledFrom != pose()) {
            pull.playFromStart();
            pulled.set(0);
        }
        draw();
    }

    private void onKey(KeyEvent pressed) {
        KeyCode key = pressed.getCode();
        if (key == KeyCode.SPACE && poses.isVisible()) {
            choose(
                    switch (pose()) {
                        case BLOCK -> Pose.LAYERS;
                        case LAYERS -> Pose.FLAT;
                        case FLAT -> Pose.BLOCK;
                    });
        } else if (key.isArrowKey() && pressed.isShiftDown()) {
            switch (key) {
                case LEFT -> turn(0.15, 0);
                case RIGHT -> turn(-0.15, 0);
                case DOWN -> turn(0, 0.1);
                case UP -> turn(0, -0.1);
                default -> {}
            }
        } else {
            return;
        }
        pressed.consume();
    }

    private void turn(double around, double over) {
        if (pose() != Pose.FLAT) {
            yaw = Math.IEEEremainder(yaw + around, 2 * Math.PI);
            pitch = Math.max(0.15, Math.min(1.4, pitch + over));
            draw();
        }
    }

    private void draw() {
        SliceModel slice = model;
        Colouring colours = colouring;
        if (slice == null || colours == null) {
            return;
        }
        buttons.forEach((pose, button) -> button.setSelected(pose == pose()));
        Pose from = pulledFrom;
        Pose to = pose();
        double part = pulled.get();
        double around = yaw;
        double over = pitch;
        sheet.show(slice.hosts().size() > MOST_HOSTS_AT_ONCE, (width, height) -> {
            Projection end = Projection.fitting(slice.topology(), to, around, over, width, height);
            return new SliceDrawing(
                    slice,
                    colours,
                    part >= 1
                            ? end
                            : Projection.fitting(slice.topology(), from, around, over, width, height)
                                    .towards(end, part));
        });
    }

    @Override
    public void requestFocus() {
        sheet.requestFocus();
    }
}
