package dev.berth.views.topology;

import dev.berth.views.picture.Colouring;
import dev.berth.views.picture.Drawing;
import dev.berth.views.picture.DrawingViewport;
import dev.berth.views.picture.PlanPicture;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.Palette;
import dev.berth.views.widget.Ui;
import java.util.List;
import java.util.Optional;
import org.kordamp.ikonli.feather.Feather;

/** Each domain as a rack: a row for each node, with its devices in the colours of the work that holds them. */
public final class DomainsView extends PlanPicture<DomainRacksDrawing> {
    public DomainsView(PlanContext context) {
        super(
                context,
                "domains",
                "Domains",
                Ui.empty(Feather.SERVER, "No node has ray.io/gpu-domain, or a label that a topology_strategy names."),
                DomainsView::prepare);
    }

    private static Optional<Content<DomainRacksDrawing>> prepare(ShownPlan result, Palette palette) {
        List<DomainModel> domains = DomainModel.of(result);
        if (domains.isEmpty()) {
            return Optional.empty();
        }
        List<NodeSummary> cards =
                domains.stream().flatMap(domain -> domain.cards().stream()).toList();
        Colouring colouring = Colouring.ofMainResource(result, palette, cards);
        DrawingViewport.Fitter<DomainRacksDrawing> fitter = (width, height) -> Drawing.enlarged(
                width,
                height,
                DomainRacksDrawing.LEAST_WIDTH,
                scale -> new DomainRacksDrawing(domains, colouring, width, scale));
        return Optional.of(new Content<>(fitter, colouring.entries(), colouring.keys()));
    }
}
