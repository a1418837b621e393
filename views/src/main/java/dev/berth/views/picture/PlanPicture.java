package dev.berth.views.picture;

import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.Palette;
import dev.berth.views.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import javafx.scene.Node;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;

/** A view that is one drawing of the plan and its legend, and says what to do while there is nothing to draw. */
public abstract class PlanPicture<D extends Drawing> extends BorderPane {
    /** What a plan gives, whatever the size. */
    public record Content<D>(DrawingViewport.Fitter<D> fitter, List<Legend.Entry> entries, List<Legend.Entry> keys) {}

    private final DrawingViewport<D> sheet;

    /** {@code prepare} may run off the FX thread, and is empty if the plan has nothing for this view. */
    protected PlanPicture(
            PlanContext context,
            String id,
            String name,
            Node empty,
            BiFunction<ShownPlan, Palette, Optional<Content<D>>> prepare) {
        sheet = new DrawingViewport<>(context, id, name, "");
        Legend legend = new Legend(context);
        empty.setId(id + "-empty");
        empty.setVisible(false);
        setCenter(new StackPane(sheet, empty));
        setBottom(legend);
        setMinSize(0, 0);
        LatestOnlyWorker<Optional<Content<D>>> contents = new LatestOnlyWorker<>(content -> {
            empty.setVisible(content.isEmpty());
            legend.setVisible(content.isPresent());
            content.ifPresentOrElse(
                    found -> {
                        sheet.show(
                                LatestOnlyWorker.isLarge(
                                        context.planner().result().get()),
                                found.fitter);
                        legend.show(found.entries, found.keys);
                    },
                    sheet::clear);
        });
        Runnable refresh = () -> {
            Optional<ShownPlan> result = context.planner().current();
            Palette palette = Palette.of(context.darkTheme().get());
            contents.compute(
                    LatestOnlyWorker.isLarge(result.orElse(null)),
                    () -> result.flatMap(plan -> prepare.apply(plan, palette)));
        };
        Ui.follow(this, refresh, context.planner().result(), context.darkTheme());
    }

    @Override
    public void requestFocus() {
        sheet.requestFocus();
    }
}
