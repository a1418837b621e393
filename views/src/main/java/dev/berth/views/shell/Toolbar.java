package dev.berth.views.shell;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.kind.LabelReader;
import dev.berth.engine.input.InputException;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.WhatIf;
import dev.berth.service.live.Connection;
import dev.berth.service.project.Project;
import dev.berth.views.live.ConnectDialog;
import dev.berth.views.live.PushLauncher;
import dev.berth.views.state.connection.LiveConnectionModel;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.project.OpenProject;
import dev.berth.views.state.recording.TimelineModel;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.SuggestingTextField;
import dev.berth.views.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.feather.Feather;

/** The connection, Dry run and Push, and a selector to try on the fleet. */
final class Toolbar extends HBox {
    /** Any narrower, and buttons keep only their icons. The environment and each chip ask for more. */
    private static final double ROOMY = 820;

    private static final double EXTRA = 140;

    private final PlanContext context;
    private final LiveConnectionModel liveConnection;
    private final TimelineModel timeline;
    private final ConnectDialog connectDialog;
    private final SuggestingTextField selector;
    private final Label count = Ui.id("selector-count", Ui.label("", "muted"));
    private final MenuButton connection;
    private final Button push;

    Toolbar(
            PlanContext context,
            LiveConnectionModel liveConnection,
            TimelineModel timeline,
            OpenProject openProject,
            ConnectDialog connectDialog,
            PushLauncher pushLauncher,
            Runnable dryRun,
            Runnable switchTheme,
            ToolLayout layout) {
        this.context = context;
        this.liveConnection = liveConnection;
        this.timeline = timeline;
        this.connectDialog = connectDialog;
        getStyleClass().addAll("row", "toolbar");
        connection = Ui.id("connection", Ui.styled(Ui.menu("", this::connections), "quiet"));

        connection.setMaxWidth(200);
        connection.setMinWidth(96);
        push = Ui.id("push-button", Ui.button("Push…", Feather.UPLOAD_CLOUD, pushLauncher::push, "quiet"));
        selector = Ui.id("selector", new SuggestingTextField("Try a selector: key=value", "", this::suggestions));
        Ui.tip(selector, () -> "Lights the nodes that match: key=value, key=in(a,b), key=!value");
        selector.setLeft(Ui.icon(Feather.CROSSHAIR));
        // These two take what is left, so that no name beside them is cut short.
        selector.setMinWidth(150);
        selector.setPrefWidth(220);
        selector.setMaxWidth(380);
        count.setMinWidth(0);
        count.setPrefWidth(0);
        count.setMaxWidth(Double.MAX_VALUE);
        selector.textProperty().addListener((property, before, text) -> tryOut(text));
        ObjectProperty<WhatIf> tried = context.planner().whatIf();
        Button whatIf = Ui.button("What if is on", Feather.X, () -> tried.set(WhatIf.NONE), "chip");
        Ui.follow(this, () -> Ui.show(whatIf, tried.get().baseline().isPresent()), tried);
        Button past = Ui.id("past", Ui.button("In the past", Feather.X, () -> timeline.moveTo(null), "chip"));
        Ui.tip(past, () -> "Every view shows a recorded moment. Return to the present");
        Ui.follow(this, () -> Ui.show(past, timeline.cursor().get() != null), timeline.cursor());
        Button run = Ui.id("dry-run", Ui.button("Dry run", Feather.PLAY, dryRun, "quiet", "go"));

        Button theme = Ui.id("theme", Ui.iconButton(Feather.SUN, "Switch between light and dark", switchTheme));
        MenuButton environment = Ui.id(
                "environment",
                Ui.styled(
                        Ui.menu(
                                "",
                                () -> Lists.map(
                                        openProject.environments(),
                                        each -> Ui.item(each.name(), () -> openProject.choose(each.name())))),
                        "quiet"));
        environment.setGraphic(Ui.icon(Feather.LAYERS));
        environment.setMaxWidth(160);
        environment.setMinWidth(70);
        Ui.tip(environment, () -> "Environment");
        Runnable showEnvironment = () -> {
            environment.setText(
                    openProject.chosen().map(Project.Environment::name).orElse(""));
            Ui.show(environment, openProject.chosen().isPresent());
        };
        Ui.follow(this, showEnvironment, openProject.project(), openProject.environment());
        getChildren()
                .addAll(
                        connection,
                        environment,
                        run,
                        push,
                        Ui.growing(selector),
                        Ui.growing(count),
                        past,
                        whatIf,
                        perspectives(layout),
                        theme);
        Ui.tip(run, () -> "Dry run");
        Ui.tip(push, () -> "Push");
        Runnable fit = () -> {
            long extras =
                    Stream.of(environment, past, whatIf).filter(Node::isVisible).count();
            pseudoClassStateChanged(PseudoClass.getPseudoClass("tight"), getWidth() < ROOMY + extras * EXTRA);
            pseudoClassStateChanged(PseudoClass.getPseudoClass("narrow"), getWidth() < ROOMY + (extras - 1) * EXTRA);
        };
        Ui.follow(
                this,
                fit,
                widthProperty(),
                environment.visibleProperty(),
                past.visibleProperty(),
                whatIf.visibleProperty());
        Ui.follow(
                this,
                this::showCount,
                context.planner().result(),
                context.selection().lit());
        Ui.follow(this, this::showConnection, liveConnection.connection(), liveConnection.trouble(), timeline.cursor());
    }

    private static HBox perspectives(ToolLayout layout) {
        HBox row = Ui.styled(new HBox(), "perspectives");
        row.setMinWidth(USE_PREF_SIZE);
        row.setMaxHeight(USE_PREF_SIZE);
        for (Perspective each : Perspective.values()) {
            ToggleButton button = Ui.id("perspective-" + each.id(), new ToggleButton(each.title, Ui.icon(each.icon)));
            button.getStyleClass().setAll("perspective");
            button.setFocusTraversable(false);
            Ui.tip(button, () -> each.title + ": " + each.purpose.toLowerCase(Locale.ROOT) + "  " + each.keys);
            Runnable mark = () -> button.setSelected(layout.perspective().get() == each);
            button.setOnAction(event -> {
                layout.switchTo(each);
                mark.run();
            });
            Ui.follow(button, mark, layout.perspective());
            row.getChildren().add(button);
        }
        return row;
    }

    void focusSelector() {
        selector.requestFocus();
    }

    private List<SuggestingTextField.Pick> suggestions() {
        return context.planner().current().map(ShownPlan::catalog).stream()
                .flatMap(catalog -> catalog.keys().stream()
                        .filter(key -> !key.equals(Labels.NODE_ID) && !key.equals(Labels.WORKER_ID))
                        .flatMap(key ->
                                catalog.values(key).keySet().stream().limit(4).map(value -> key + "=" + value)))
                .map(text -> new SuggestingTextField.Pick(text, text))
                .toList();
    }

    private void tryOut(String text) {
        try {
            context.selection().lit().set(text.isBlank() ? null : LabelReader.selector(text));
            showCount();
        } catch (InputException refused) {
            context.selection().lit().set(null);
            count.setText(Ui.plain(String.valueOf(refused.getMessage())));
            count.setTextOverrun(OverrunStyle.ELLIPSIS);
        }
    }

    private void showCount() {
        Selector lit = context.selection().lit().get();
        ShownPlan result = context.planner().result().get();
        String prefix =
                lit == null || selector.isFocusWithin() ? "" : lit.toString().replace("ray.io/", "") + ":  ";
        count.setText(lit == null || result == null ? "" : prefix + result.count(result.match(lit)));
        count.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
    }

    private List<MenuItem> connections() {
        List<MenuItem> items = new ArrayList<>();
        for (Connection saved : liveConnection.saved()) {
            items.add(Ui.item(saved.name() + "…", () -> connectDialog.show(saved)));
            items.get(items.size() - 1).setGraphic(Ui.styled(new Region(), "dot", "dot-" + saved.colour()));
        }
        items.add(Ui.item("New connection…", () -> connectDialog.show(null)));
        if (liveConnection.connection().get() != null) {
            items.add(Ui.item("Disconnect", liveConnection::disconnect));
        }
        return items;
    }

    private void showConnection() {
        Connection now = liveConnection.connection().get();
        String readOnlyNote = now != null && now.readOnly() ? " (read-only)" : "";
        connection.setText(now == null ? "Offline" : now.name() + readOnlyNote);
        Node dot = Ui.styled(new Region(), "dot", "dot-" + (now == null ? "off" : now.colour()));
        connection.setGraphic(liveConnection.trouble().get().isEmpty() ? dot : Ui.icon(Severity.WARNING));
        push.setDisable((now != null && now.readOnly()) || timeline.cursor().get() != null);
    }
}
