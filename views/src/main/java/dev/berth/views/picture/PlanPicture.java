package dev.berth.views.picture;

import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.Controls;
import dev.berth.views.widget.Palette;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import javafx.scene.Node;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;

/** A view that is one drawing of the plan and its legend, and says what to do while there is nothing to draw. */
public abstract class PlanPicture<D extends Drawing> extends BorderPane {
    /** What a plan gives, whatever the size. */
    public record Content<D>(
            DrawingViewport.LayoutFunction<D> layout,
            List<Legend.Entry> colourEntries,
            List<Legend.Entry> markEntries) {}

    private final DrawingViewport<D> viewport;

    /** {@code prepare} may run off the FX thread, and is empty if the plan has nothing for this view. */
    protected PlanPicture(
            PlanContext context,
            String id,
            String name,
            Node empty,
            BiFunction<ShownPlan, Palette, Optional<Content<D>>> prepare) {
        viewport = new DrawingViewport<>(context, id, name, "");
        Legend legend = new Legend(context);
        empty.setId(id + "-empty");
        empty.setVisible(false);
        setCenter(new StackPane(viewport, empty));
        setBottom(legend);
        setMinSize(0, 0);
        LatestOnlyWorker<Optional<Content<D>>> contents = new LatestOnlyWorker<>(content -> {
            empty.setVisible(content.isEmpty());
            legend.setVisible(content.isPresent());
            content.ifPresentOrElse(
                    found -> {
                        viewport.show(
                                LatestOnlyWorker.isLarge(
                                        context.planner().shownPlan().get()),
                                found.layout);
                        legend.show(found.colourEntries, found.markEntries);
                    },
                    viewport::clear);
        });
        Runnable refresh = () -> {
            Optional<ShownPlan> shownPlan = context.planner().current();
            Palette palette = Palette.of(context.darkTheme().get());
            contents.compute(
                    LatestOnlyWorker.isLarge(shownPlan.orElse(null)),
                    () -> shownPlan.flatMap(plan -> prepare.apply(plan, palette)));
        };
        Controls.refreshWhileShown(this, refresh, context.planner().shownPlan(), context.darkTheme());
    }

    @Override
    public void requestFocus() {
        viewport.requestFocus();
    }
}
