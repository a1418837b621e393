package dev.berth.views.shell;

import dev.berth.views.live.ConnectDialog;
import dev.berth.views.state.connection.LiveConnectionModel;
import dev.berth.views.state.documents.Document;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.project.OpenProject;
import dev.berth.views.state.selection.Selection;
import dev.berth.views.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.collections.ListChangeListener;
import javafx.geometry.Insets;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** A strip over the plan: the three ways to begin, and then the steps of the tour. */
final class WelcomeStrip extends HBox {
    static final double HEIGHT = 50;

    /** One stop of the tour: the tools that it shows, and the workload that it picks. */
    private record Stop(
            String title,
            String words,
            List<String> tools,
            @Nullable String workload) {}

    private static final List<Stop> STOPS = List.of(
            new Stop(
                    "Why it hangs",
                    "Ray would leave rerank pending, and say nothing. The Inspector gives the cause: apply its fix, or edit the text, and the plan follows.",
                    List.of("Fleet", "Inspector"),
                    "rerank"),
            new Stop(
                    "Where it runs",
                    "Fleet has every node, in the colours of its workloads. The dashed ones would be launched for finetune, and Autoscaler says why.",
                    List.of("Fleet", "Autoscaler"),
                    "finetune"),
            new Stop(
                    "What is free",
                    "Topology shows the TPU slices, and who holds each host. A double click gives any picture the whole window; Esc takes that back.",
                    List.of("Topology"),
                    "distill"),
            new Stop(
                    "What if",
                    "Take the spot nodes away with ray.io/market-type=spot, below, and see what moves or stops. No file changes.",
                    List.of("Fleet", "What if"),
                    null),
            new Stop(
                    "What it costs",
                    "Cost splits the bill by node type and workload, and looks for cheaper limits under which everything still runs.",
                    List.of("Fleet", "Cost"),
                    null));

    private final OpenProject openProject;
    private final Selection selection;
    private final ConnectDialog connectDialog;
    private final Consumer<Runnable> openTourExample;
    private final ToolLayout layout;

    WelcomeStrip(
            OpenDocuments documents,
            LiveConnectionModel liveConnection,
            OpenProject openProject,
            Selection selection,
            ConnectDialog connectDialog,
            Consumer<Runnable> openTourExample,
            ToolLayout layout) {
        this.openProject = openProject;
        this.selection = selection;
        this.connectDialog = connectDialog;
        this.openTourExample = openTourExample;
        this.layout = layout;
        setId("welcome");
        getStyleClass().addAll("row", "welcome");
        setManaged(false);
        setVisible(false);
        // Whoever opens something of their own has begun.
        documents.documents().addListener((ListChangeListener<Document>) change -> {
            while (change.next()) {
                if (change.wasAdded()) {
                    close();
                }
            }
        });
        liveConnection.connection().addListener((property, before, after) -> close());
    }

    void offer() {
        say(
                "Welcome to Berth",
                "See whether Ray will run your work, where, and why not, before you submit it.",
                folder(),
                connect(),
                Ui.id("take-tour", Ui.button("Take the tour", Feather.COMPASS, this::tour, "accent")));
    }

    private Button folder() {
        return Ui.id("welcome-folder", Ui.button("Open a folder…", Feather.FOLDER, openProject::chooseFolder));
    }

    private Button connect() {
        return Ui.id("welcome-connect", Ui.button("Connect…", Feather.LINK, () -> connectDialog.show(null)));
    }

    void tour() {
        openTourExample.accept(() -> {
            layout.switchTo(Perspective.AUTHOR);
            visit(0);
        });
    }

    private void visit(int at) {
        if (at == STOPS.size()) {
            say(
                    "Now your own",
                    "Open a repository, or connect to a cluster. Author, Operate and Review, above, arrange the window for each job.",
                    folder(),
                    connect());
            return;
        }
        Stop stop = STOPS.get(at);
        layout.restore();
        stop.tools.forEach(name -> layout.show(layout.tools.named(name)));
        Optional.ofNullable(stop.workload).ifPresentOrElse(selection::pickWorkload, selection::clear);
        Button back = Ui.button("Back", null, () -> visit(at - 1));
        back.setDisable(at == 0);
        Button next = Ui.id("tour-next", Ui.button("Next", null, () -> visit(at + 1), "accent"));
        say((at + 1) + " of " + STOPS.size() + " · " + stop.title, stop.words, back, next);
        next.requestFocus();
    }

    private void say(String title, String words, Button... buttons) {
        Label heading = Ui.label(title, "strong");
        heading.setMinWidth(USE_PREF_SIZE);
        Label text = Ui.growing(Ui.label(words));
        text.setWrapText(true);
        text.setMaxWidth(Double.MAX_VALUE);
        HBox.setMargin(text, new Insets(0, 8, 0, 8));
        getChildren().setAll(heading, text);
        getChildren().addAll(buttons);
        getChildren()
                .add(Ui.id(
                        "welcome-close",
                        Ui.iconButton(Feather.X, "Close; Help › Welcome brings this back", this::close)));
        setVisible(true);
    }

    private void close() {
        setVisible(false);
        getChildren().clear();
    }
}
