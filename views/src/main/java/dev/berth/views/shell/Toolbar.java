package dev.berth.views.shell;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.format.kind.SelectorAndLabelReader;
import dev.berth.engine.input.InputException;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.WhatIf;
import dev.berth.service.live.ConnectionSettings;
import dev.berth.service.project.Project;
import dev.berth.views.live.ConnectDialog;
import dev.berth.views.live.LiveClusterChangeLauncher;
import dev.berth.views.state.connection.LiveConnectionState;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.project.OpenProjectState;
import dev.berth.views.state.recording.TimelineState;
import dev.berth.views.state.selection.PlanViewDependencies;
import dev.berth.views.widget.Controls;
import dev.berth.views.widget.SuggestingTextField;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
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
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.text.Text;
import org.kordamp.ikonli.feather.Feather;

/**
 * The main toolbar: the connection and environment menus, Dry run, Push, a field to try a label selector, and the
 * perspectives.
 */
final class Toolbar extends HBox {
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneId.systemDefault());

    /** Below this width, buttons show only their icons. Each optional control that is visible raises the threshold. */
    private static final double MIN_WIDTH_WITH_TEXT = 820;

    private static final double WIDTH_PER_EXTRA_CONTROL = 140;

    private final PlanViewDependencies context;
    private final LiveConnectionState liveConnection;
    private final TimelineState timeline;
    private final ConnectDialog connectDialog;
    private final SuggestingTextField selector;
    private final Label count = Controls.withId("selector-count", Controls.label("", "muted"));
    private final MenuButton connection;
    private final Button push;

    /** Ends a highlight that another window began, which the empty selector field gives no way to clear. */
    private final Button endHighlight;

    Toolbar(
            PlanViewDependencies context,
            LiveConnectionState liveConnection,
            TimelineState timeline,
            OpenProjectState openProject,
            ConnectDialog connectDialog,
            LiveClusterChangeLauncher pushLauncher,
            Runnable dryRun,
            Runnable switchTheme,
            ToolWindowManager layout) {
        this.context = context;
        this.liveConnection = liveConnection;
        this.timeline = timeline;
        this.connectDialog = connectDialog;
        getStyleClass().addAll("row", "toolbar");
        connection = Controls.withId("connection", Controls.styled(Controls.menu("", this::connections), "quiet"));

        connection.setMaxWidth(200);
        connection.setMinWidth(96);
        push = Controls.withId(
                "push-button", Controls.button("Push…", Feather.UPLOAD_CLOUD, pushLauncher::push, "quiet"));
        selector = Controls.withId(
                "selector", new SuggestingTextField("Try a selector: key=value", "", this::suggestions));
        Controls.lazyTooltip(selector, () -> "Highlights the nodes that match: key=value, key=in(a,b), key=!value");
        selector.setLeft(Controls.icon(Feather.CROSSHAIR));
        // The selector field and its match count take only the spare width, so that the controls beside them are not
        // clipped.
        selector.setMinWidth(150);
        selector.setPrefWidth(220);
        // Narrow the selector field while the count of matching nodes is shown beside it.
        selector.maxWidthProperty().bind(count.textProperty().map(text -> text.isEmpty() ? 380 : 220));
        endHighlight = Controls.withId(
                "end-highlight",
                Controls.iconButton(
                        Feather.X,
                        "Stop highlighting the matching nodes",
                        () -> context.selection().highlightedSelector().set(null)));
        Controls.setShown(endHighlight, false);
        count.widthProperty().addListener((property, before, after) -> {
            if (context.selection().highlightedSelector().get() != null) {
                showCount();
            }
        });
        count.setMinWidth(0);
        count.setPrefWidth(0);
        count.setMaxWidth(Double.MAX_VALUE);
        selector.textProperty().addListener((property, before, text) -> highlightMatches(text));
        ObjectProperty<WhatIf> activeWhatIf = context.planner().whatIf();
        Button whatIf = Controls.withId(
                "what-if-chip", Controls.button("", Feather.X, () -> activeWhatIf.set(WhatIf.NONE), "chip"));
        Controls.refreshWhileShown(
                this,
                () -> {
                    whatIf.setText(describe(activeWhatIf.get()));
                    Controls.setShown(whatIf, activeWhatIf.get().baseline().isPresent());
                },
                activeWhatIf);
        Button returnToPresent =
                Controls.withId("past", Controls.button("In the past", Feather.X, () -> timeline.moveTo(null), "chip"));
        Controls.lazyTooltip(
                returnToPresent,
                () ->
                        "The cluster and its work are shown at a past time from the recording. Click to return to the present");
        Controls.refreshWhileShown(
                this,
                () -> {
                    Instant moment = timeline.cursor().get();
                    Controls.setShown(returnToPresent, moment != null);
                    returnToPresent.setText(moment == null ? "In the past" : "As at " + CLOCK.format(moment));
                },
                timeline.cursor());
        Button run = Controls.withId("dry-run", Controls.button("Dry run", Feather.PLAY, dryRun, "quiet", "go"));

        Button theme = Controls.withId(
                "theme", Controls.iconButton(Feather.SUN, "Switch between light and dark", switchTheme));
        MenuButton environment = Controls.withId(
                "environment",
                Controls.styled(
                        Controls.menu(
                                "",
                                () -> Lists.map(
                                        openProject.environments(),
                                        each -> Controls.menuItem(
                                                each.name(), () -> openProject.chooseEnvironment(each.name())))),
                        "quiet"));
        environment.setGraphic(Controls.icon(Feather.LAYERS));
        environment.setMaxWidth(160);
        environment.setMinWidth(70);
        Controls.lazyTooltip(environment, () -> "Environment");
        Runnable showEnvironment = () -> {
            environment.setText(openProject
                    .chosenEnvironment()
                    .map(Project.Environment::name)
                    .orElse(""));
            Controls.setShown(environment, openProject.chosenEnvironment().isPresent());
        };
        Controls.refreshWhileShown(this, showEnvironment, openProject.project(), openProject.environment());
        getChildren()
                .addAll(
                        connection,
                        environment,
                        run,
                        push,
                        Controls.growing(selector),
                        endHighlight,
                        Controls.growing(count),
                        returnToPresent,
                        whatIf,
                        perspectives(layout),
                        theme);
        Controls.lazyTooltip(run, () -> "Dry run");
        Controls.lazyTooltip(push, () -> "Push");
        Runnable fit = () -> {
            long extras = Stream.of(environment, returnToPresent, whatIf)
                    .filter(Node::isVisible)
                    .count();
            pseudoClassStateChanged(
                    PseudoClass.getPseudoClass("tight"),
                    getWidth() < MIN_WIDTH_WITH_TEXT + extras * WIDTH_PER_EXTRA_CONTROL);
            pseudoClassStateChanged(
                    PseudoClass.getPseudoClass("narrow"),
                    getWidth() < MIN_WIDTH_WITH_TEXT + (extras - 1) * WIDTH_PER_EXTRA_CONTROL);
        };
        Controls.refreshWhileShown(
                this,
                fit,
                widthProperty(),
                environment.visibleProperty(),
                returnToPresent.visibleProperty(),
                whatIf.visibleProperty());
        Controls.refreshWhileShown(
                this,
                this::showCount,
                context.planner().shownPlan(),
                context.selection().highlightedSelector());
        Controls.refreshWhileShown(
                this, this::showConnection, liveConnection.connection(), liveConnection.readError(), timeline.cursor());
    }

    private static HBox perspectives(ToolWindowManager layout) {
        HBox row = Controls.styled(new HBox(), "perspectives");
        row.setMinWidth(USE_PREF_SIZE);
        row.setMaxHeight(USE_PREF_SIZE);
        for (Perspective each : Perspective.values()) {
            ToggleButton button =
                    Controls.withId("perspective-" + each.id(), new ToggleButton(each.title, Controls.icon(each.icon)));
            button.getStyleClass().setAll("perspective");
            button.setFocusTraversable(false);
            Controls.lazyTooltip(
                    button, () -> each.title + ": " + each.purpose.toLowerCase(Locale.ROOT) + "  " + each.shortcut);
            Runnable mark = () -> button.setSelected(layout.perspective().get() == each);
            button.setOnAction(event -> {
                layout.switchTo(each);
                mark.run();
            });
            Controls.refreshWhileShown(button, mark, layout.perspective());
            row.getChildren().add(button);
        }
        return row;
    }

    void focusSelector() {
        selector.requestFocus();
    }

    private List<SuggestingTextField.Suggestion> suggestions() {
        return context.planner().current().map(ShownPlan::catalog).stream()
                .flatMap(catalog -> catalog.keys().stream()
                        .filter(key -> !key.equals(Labels.NODE_ID) && !key.equals(Labels.WORKER_ID))
                        .flatMap(key ->
                                catalog.values(key).keySet().stream().limit(4).map(value -> key + "=" + value)))
                .map(text -> new SuggestingTextField.Suggestion(text, text))
                .toList();
    }

    private void highlightMatches(String text) {
        try {
            context.selection()
                    .highlightedSelector()
                    .set(text.isBlank() ? null : SelectorAndLabelReader.selector(text));
            showCount();
        } catch (InputException refused) {
            context.selection().highlightedSelector().set(null);
            count.setText(Controls.withoutBackticks(String.valueOf(refused.getMessage())));
        }
    }

    private void showCount() {
        Selector highlighted = context.selection().highlightedSelector().get();
        ShownPlan shownPlan = context.planner().shownPlan().get();
        Controls.setShown(
                endHighlight, highlighted != null && selector.getText().isBlank());
        if (highlighted == null || shownPlan == null) {
            count.setText("");
            return;
        }
        String suffix =
                selector.isFocusWithin() ? "" : " · " + highlighted.toString().replace("ray.io/", "");
        String counts = shownPlan.describeMatch(shownPlan.match(highlighted));
        String nodes = counts.replaceFirst(",.*", "");
        count.setText(Lists.first(List.of(counts + suffix, nodes + suffix, counts), this::fitsCount)
                .orElse(nodes));
    }

    private boolean fitsCount(String words) {
        Text measured = new Text(words);
        measured.setFont(count.getFont());
        return measured.getLayoutBounds().getWidth() <= count.getWidth();
    }

    private List<MenuItem> connections() {
        List<MenuItem> items = new ArrayList<>();
        for (ConnectionSettings saved : liveConnection.savedConnections()) {
            items.add(Controls.menuItem(saved.name() + "…", () -> connectDialog.show(saved)));
            items.get(items.size() - 1).setGraphic(Controls.styled(new Region(), "dot", "dot-" + saved.colour()));
        }
        items.add(Controls.menuItem("New connection…", () -> connectDialog.show(null)));
        if (liveConnection.connection().get() != null) {
            items.add(Controls.menuItem("Disconnect", liveConnection::disconnect));
        }
        return items;
    }

    private void showConnection() {
        ConnectionSettings now = liveConnection.connection().get();
        String readOnlyNote = now != null && now.readOnly() ? " (read-only)" : "";
        connection.setText(now == null ? "Offline" : now.name() + readOnlyNote);
        Node dot = Controls.styled(new Region(), "dot", "dot-" + (now == null ? "off" : now.colour()));
        connection.setGraphic(liveConnection.readError().get().isEmpty() ? dot : Controls.icon(Severity.WARNING));
        push.setDisable((now != null && now.readOnly()) || timeline.cursor().get() != null);
    }

    /** Names what is taken away if that is one short label value, such as a zone. */
    private static String describe(WhatIf whatIf) {
        List<String> values = whatIf.without().stream()
                .flatMap(lost -> lost.toMap().values().stream())
                .toList();
        boolean isOneLoss =
                values.size() == 1 && whatIf.more().isEmpty() && values.get(0).matches("[\\w.-]{1,20}");
        return isOneLoss ? "What if: no " + values.get(0) : "What if is on";
    }
}
