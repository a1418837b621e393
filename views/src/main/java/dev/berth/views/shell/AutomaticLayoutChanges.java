package dev.berth.views.shell;

import dev.berth.views.compare.CompareView;
import dev.berth.views.state.documents.Document;
import dev.berth.views.state.planning.BackgroundPlanner;
import dev.berth.views.widget.Ui;
import dev.berth.views.workbench.Workbench;
import javafx.beans.InvalidationListener;
import javafx.beans.Observable;
import javafx.collections.ListChangeListener;

/** What the layout does by itself, when something happens in the workbench. */
final class AutomaticLayoutChanges {
    private AutomaticLayoutChanges() {}

    static void install(Workbench bench, ToolLayout layout) {
        bench.live.connection().addListener((property, before, now) -> {
            if (now == null) {
                layout.leadBackFrom(Perspective.OPERATE);
            } else {
                layout.leadTo(Perspective.OPERATE);
            }
        });
        Runnable showRecording = () -> {
            if (bench.past.opened().get()) {
                layout.leadTo(Perspective.OPERATE);
                layout.show(layout.tools.named("Timeline"));
            } else if (bench.live.connection().get() == null) {
                layout.leadBackFrom(Perspective.OPERATE);
            }
        };
        bench.past.opened().addListener((property, before, opened) -> showRecording.run());
        if (bench.past.opened().get()) {
            showRecording.run();
        }
        bench.comparing.compared().addListener(new InvalidationListener() {
            private boolean comparing;

            @Override
            public void invalidated(Observable changed) {
                boolean before = comparing;
                comparing = bench.comparing.compared().get() != null;
                if (comparing && !before) {
                    showCompare(layout);
                } else if (before && !comparing) {
                    layout.leadBackFrom(Perspective.REVIEW);
                }
            }
        });
        bench.workspace.jump().addListener((property, before, jump) -> {
            if (jump != null && jump.takesFocus && !layout.isOpen(DockArea.EDITOR)) {
                layout.showEditor();
                layout.editor().ifPresent(editor -> editor.area().requestFocus());
            }
        });
        bench.workspace.documents().addListener((ListChangeListener<Document>) change -> {
            while (change.next()) {
                if (change.getAddedSubList().stream().anyMatch(document -> document.path() != null)) {
                    layout.showEditor();
                }
            }
        });
        bench.project.folder().addListener((property, before, folder) -> {
            if (folder != null) {
                layout.show(layout.tools.named("Project"));
            } else if (layout.isOnShow(layout.tools.named("Project"))) {
                layout.show(layout.tools.named("Cluster"));
            }
        });
        if (bench.project.folder().get() != null) {
            layout.prefer(layout.tools.named("Project"));
        }
        Ui.follow(layout, layout::dimOutdated, bench.planning.refusal());
        Ui.follow(
                layout,
                () -> countProblems(bench.planning, layout.tools.named("Problems")),
                bench.planning.result(),
                bench.planning.refusal());
    }

    static CompareView showCompare(ToolLayout layout) {
        Tool compare = layout.tools.named("Compare");
        if (!layout.isDetached(compare)) {
            layout.leadTo(Perspective.REVIEW);
        }
        layout.show(compare);
        return (CompareView) compare.view();
    }

    private static void countProblems(BackgroundPlanner planning, Tool problems) {
        long count = planning.countErrorsAndWarnings();
        problems.tab.setText(count == 0 ? problems.name : problems.name + "  " + count);
    }
}
