package dev.berth.views.shell;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.format.kind.SnippetFormat;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.text.Location;
import dev.berth.resources.Embedded;
import dev.berth.views.builder.BuilderView;
import dev.berth.views.builder.SnippetCopier;
import dev.berth.views.editor.Editor;
import dev.berth.views.state.documents.Document;
import dev.berth.views.state.documents.OpenDocuments;
import dev.berth.views.state.planning.Problem;
import dev.berth.views.tables.PlanTables;
import dev.berth.views.widget.PngExporter;
import dev.berth.views.widget.Ui;
import dev.berth.views.workbench.Workbench;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.InvalidationListener;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.input.KeyCombination;

/** Everything that the menus offer. */
final class MenuActions {
    private static final double STEP = 40;

    private final Workbench bench;
    private final SharedDialogs dialogs;
    private final FindAction finder;
    private final ToolLayout layout;
    private final List<Action> all = new ArrayList<>();
    private String menu = "";
    private boolean startsGroup;

    MenuActions(
            Workbench bench,
            SharedDialogs dialogs,
            ToolLayout layout,
            Toolbar toolbar,
            WelcomeStrip welcome,
            Runnable quit) {
        this.bench = bench;
        this.dialogs = dialogs;
        finder = new FindAction(bench.planContext(), bench.workspace, bench.project, dialogs.host());
        this.layout = layout;
        file(quit);
        edit(toolbar);
        view();
        cluster();
        window();
        group("Help");
        add("Welcome", "", welcome::offer);
        add("Take the Tour", "", welcome::tour);
        add("Find Action…", "Shortcut+Shift+A", () -> finder.show(all));
        add("Show Log", "", () -> LogDialog.show(dialogs.host(), bench.outside.disk()));
        add(
                "About Berth",
                "",
                () -> dialogs.host()
                        .ask(
                                "Berth",
                                "Dry runs, explanations and safe pushes for Ray's label-aware scheduling. It answers as "
                                        + RayRelease.KNOWN.get(0) + " to "
                                        + RayRelease.KNOWN
                                                .get(RayRelease.KNOWN.size() - 1)
                                                .release()
                                        + " do, by the release that your inputs name. Every action and its keys are under Find Action; the same engine runs in CI as `berth plan`."));
    }

    private void file(Runnable quit) {
        group("File");
        add("New Workload", "Shortcut+N", () -> newWorkload(layout));
        add(
                "Open…",
                "Shortcut+O",
                () -> bench.workspace.open(bench.outside.picker().open()));
        add("Open Folder…", "Shortcut+Shift+O", bench.project::chooseFolder);
        add("Go to File…", "Shortcut+Shift+N", onProject(finder::files));
        group("File/Examples");
        Embedded.EXAMPLES.forEach(example -> add(example.title(), "", () -> bench.openExample(example)));
        group("File");
        add("Save", "Shortcut+S", onDocument(document -> bench.safekeeping.save(document, () -> {})));
        add("Save As…", "", onDocument(document -> bench.safekeeping.saveAs(document, () -> {})));
        add("Save All", "Shortcut+Shift+S", () -> bench.safekeeping.saveAll(() -> {}));
        add("Close Tab", "Shortcut+W", onDocument(bench.safekeeping::close));
        add("Close Project", "", onProject(bench.project::close));
        group("File");
        add("Export Plan as CSV…", "", () -> PlanTables.exportPlan(bench.planning, bench.exporter));
        add("Export Picture as PNG…", "", this::exportPicture);
        group("File");
        add("Quit", "Shortcut+Q", quit);
    }

    /** The picture that was last used, or else the one on show. */
    private void exportPicture() {
        Stream.concat(layout.active().stream(), layout.tools.all.stream())
                .filter(tool -> tool.isShowing() && tool.hasPicture())
                .findFirst()
                .ifPresentOrElse(
                        tool -> bench.exporter.export(
                                tool.id() + ".png",
                                () -> PngExporter.of(tool.view().getParent())),
                        () -> bench.notice.set("No picture is on show"));
    }

    static void newWorkload(ToolLayout layout) {
        Tool builder = layout.tools.named("Builder");
        layout.focus(builder);
        ((BuilderView) builder.view()).addWorkload();
    }

    private void edit(Toolbar toolbar) {
        group("Edit");
        add("Undo", "Shortcut+Z", onEditor(editor -> editor.area().undo()));
        add("Redo", "Shortcut+Shift+Z", onEditor(editor -> editor.area().redo()));
        group("Edit");
        // The editor and the fields take their own keys for these, which an accelerator would steal.
        add("Cut", "", onEditor(editor -> editor.area().cut()));
        add("Copy", "", onEditor(editor -> editor.area().copy()));
        add("Paste", "", onEditor(editor -> editor.area().paste()));
        add("Comment Lines", "Shortcut+Slash", onEditor(Editor::toggleComment));
        group("Edit");
        add("Find…", "Shortcut+F", onEditor(Editor::find));
        // Ctrl+H is Backspace in a text field.
        add("Replace…", "Shortcut+Shift+R", onEditor(Editor::replace));
        add("Complete", "Ctrl+Space", onEditor(Editor::complete));
        add("Show Fixes…", "Alt+Enter", this::showFixes);
        add("Next Problem", "F2", this::nextProblem);
        add("Try a Selector", "Shortcut+L", toolbar::focusSelector);
        group("Edit");
        SnippetCopier copier = new SnippetCopier(bench.planContext(), bench.notice::set);
        for (SnippetFormat form : SnippetFormat.values()) {
            add(
                    "Copy as " + form.title(),
                    form == SnippetFormat.PYTHON ? "Shortcut+Shift+C" : "",
                    () -> copier.copy(form));
        }
    }

    private void showFixes() {

        layout.editor()
                .flatMap(Editor::findingAtCaret)
                .or(() -> Optional.ofNullable(bench.selection.finding()))
                .or(() -> bench.planning.findings().stream()
                        .filter(finding -> bench.selection.workload() == null
                                || bench.selection.workload().equals(finding.workload()))
                        .findFirst())
                .filter(finding -> bench.planning.refusal().get() == null)
                .ifPresentOrElse(
                        finding -> dialogs.fixChooser().show(finding),
                        () -> bench.notice.set("There is no finding here to fix"));
    }

    private void nextProblem() {
        List<Location> places = bench.planning.problems().stream()
                .map(Problem::location)
                .distinct()
                .toList();
        OpenDocuments.Jump last = bench.workspace.jump().get();
        if (places.isEmpty()) {
            bench.notice.set("No problems");
        } else {
            bench.planning.reveal(
                    places.get(((last == null ? -1 : places.indexOf(last.location)) + 1) % places.size()), true);
        }
    }

    private void view() {
        group("View");
        layout.tools.all.stream()
                .filter(Tool::isPicture)
                .forEach(tool -> add(tool.name, tool.keys, () -> layout.toggle(tool)));
        group("View");
        layout.tools.all.stream()
                .filter(tool -> !tool.isPicture())
                .forEach(tool -> add(tool.name, tool.keys, () -> layout.toggle(tool)));
        group("View");
        add("Editor", "Shortcut+E", onEditor(editor -> editor.area().requestFocus()));
        add(
                "Next Tab",
                "Shortcut+Page Down",
                onDocument(document -> bench.workspace
                        .active()
                        .set(bench.workspace
                                .documents()
                                .get((bench.workspace.documents().indexOf(document) + 1)
                                        % bench.workspace.documents().size()))));
        group("View");
        add("Switch Between Light and Dark", "", bench::switchTheme);
    }

    private void window() {
        group("Window");
        for (Perspective each : Perspective.values()) {
            add(each.title + " Perspective", each.keys, () -> layout.switchTo(each));
        }
        add("Reset Perspective", "Shift+F12", layout::reset);
        group("Window");
        add(
                "Maximise or Restore",
                "Shortcut+Shift+M",
                () -> layout.active().ifPresentOrElse(layout::maximise, () -> layout.maximise(layout.activePlace())));
        add("Detach or Dock", "Shortcut+Shift+D", onTool(layout::detach));
        add(
                "Hide",
                "Shift+Esc",
                () -> layout.active()
                        .filter(layout::isDetached)
                        .ifPresentOrElse(layout::detach, () -> layout.hide(layout.activePlace())));
        add("Grow", "Shortcut+Shift+Period", () -> layout.grow(STEP));
        add("Shrink", "Shortcut+Shift+Comma", () -> layout.grow(-STEP));
        group("Window");
        // Not the arrows, whose combinations belong to window managers and to JavaFX's own focus keys.
        for (DockArea place : DockArea.DOCKS) {
            add(
                    "Move to " + place.title,
                    "Shortcut+Shift+F" + (DockArea.DOCKS.indexOf(place) + 1),
                    onTool(tool -> layout.move(tool, place)));
        }
    }

    private Runnable onTool(Consumer<Tool> action) {
        return () -> layout.active().ifPresentOrElse(action, () -> bench.notice.set("Go to a tool window first"));
    }

    private void cluster() {
        group("Cluster");
        add("Dry Run", "Shortcut+R", bench::dryRun);
        add("Clear What If", "", () -> bench.planning.whatIf().set(WhatIf.NONE));
        group("Cluster");
        add("Switch Environment…", "Shortcut+Shift+E", onProject(finder::environments));
        add(
                "Compare with Revision",
                "Shortcut+D",
                () -> AutomaticLayoutChanges.showCompare(layout).withRevision());
        add(
                "Compare with File…",
                "",
                () -> AutomaticLayoutChanges.showCompare(layout).withFile());
        group("Cluster");
        add(
                "Connect…",
                "Shortcut+K",
                () -> dialogs.connect()
                        .show(Optional.ofNullable(bench.live.connection().get())
                                .or(() -> bench.live.saved().stream().findFirst())
                                .orElse(null)));
        add("Disconnect", "", bench.live::disconnect);
        add("Push…", "Shortcut+Shift+K", dialogs.push()::push);
    }

    private Runnable onProject(Runnable action) {
        return () -> Optional.ofNullable(bench.project.folder().get())
                .ifPresentOrElse(
                        folder -> action.run(), () -> bench.notice.set("No project is open: use File › Open Folder"));
    }

    private Runnable onDocument(Consumer<Document> action) {
        return () -> Optional.ofNullable(bench.workspace.active().get())
                .ifPresentOrElse(action, () -> bench.notice.set("No file is open"));
    }

    private Runnable onEditor(Consumer<Editor> action) {
        return onDocument(document -> {
            layout.showEditor();
            layout.editor().ifPresent(action);
        });
    }

    private void group(String name) {
        menu = name;
        startsGroup = true;
    }

    private void add(String title, String keys, Runnable run) {
        all.add(new Action(menu, title, keys.isEmpty() ? null : KeyCombination.valueOf(keys), run, startsGroup));
        startsGroup = false;
    }

    MenuBar menuBar() {
        MenuBar bar = new MenuBar();
        Map<String, Menu> menus = new HashMap<>();
        for (Action action : all) {
            Menu owner = menus.computeIfAbsent(
                    action.menu(), name -> new Menu(name.contains("/") ? name.replaceFirst(".*/", "") : "_" + name));
            if (owner.getItems().isEmpty() && action.menu().contains("/")) {
                requireNonNull(menus.get("File")).getItems().addAll(recentFiles(), owner);
            } else if (owner.getItems().isEmpty()) {
                bar.getMenus().add(owner);
            } else if (action.startsGroup()) {
                owner.getItems().add(new SeparatorMenuItem());
            }
            MenuItem item = Ui.item(action.title(), action.run());
            item.setAccelerator(action.keys());
            owner.getItems().add(item);
        }
        return bar;
    }

    private Menu recentFiles() {
        Menu recent = new Menu("Open Recent");
        Runnable fill = () -> {
            recent.getItems()
                    .setAll(bench.workspace.recent().stream()
                            .map(file -> Ui.item(file, () -> bench.workspace.open(List.of(Path.of(file)))))
                            .toList());
            recent.setDisable(recent.getItems().isEmpty());
        };
        bench.workspace.recent().addListener((InvalidationListener) changed -> fill.run());
        fill.run();
        return recent;
    }
}
