package dev.berth.views.topology;

import dev.berth.engine.plan.Plan;
import dev.berth.engine.source.Words;
import dev.berth.views.model.NodeCard;
import dev.berth.views.model.Result;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.Palette;
import dev.berth.views.widget.Picture;
import dev.berth.views.widget.Ui;
import java.util.List;
import javafx.geometry.Insets;
import javafx.geometry.Rectangle2D;
import javafx.scene.Node;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Each domain as a rack: a row for each node, with its devices in the colours of the work that holds them. */
public final class DomainsView extends ListView<DomainModel> {
    private static final double ROW = 20;
    private static final double NAME = 130;
    private static final double MOST_WIDTH = 460;
    private static final int MOST_NODES = 36;
    private static final int MOST_DEVICES = 16;

    public DomainsView(Workbench bench) {
        setId("domains");
        setPlaceholder(
                Ui.empty(Feather.SERVER, "No node has ray.io/gpu-domain, or a label that a topology_strategy names."));
        setCellFactory(list -> new ListCell<>() {
            @Override
            protected void updateItem(@Nullable DomainModel domain, boolean empty) {
                super.updateItem(domain, empty);
                setPrefWidth(0);
                setGraphic(domain == null ? null : card(bench, domain));
            }
        });
        Runnable reload = () -> {
            getItems().setAll(bench.planning.current().map(DomainModel::of).orElse(List.of()));
            refresh();
        };
        Ui.follow(this, reload, bench.planning.result(), bench.dark);
    }

    private static Node card(Workbench bench, DomainModel domain) {
        List<NodeCard> shown = domain.cards().stream().limit(MOST_NODES).toList();
        Picture picture = new Picture(g ->
                bench.planning.current().ifPresent(result -> paint(g, Palette.of(bench.dark.get()), result, shown)));
        picture.setMinHeight(shown.size() * ROW + 8);
        picture.setOnMouseClicked(click -> bench.selection.pickNode(shown.get(Math.max(
                        0, Math.min(shown.size() - 1, (int) ((click.getY() - 4) / ROW))))
                .node()));
        VBox card =
                new VBox(6, Ui.row(Ui.label(domain.value(), "strong"), Ui.label(domain.caption(), "muted")), picture);
        card.setPadding(new Insets(8, 4, 6, 4));
        if (shown.size() < domain.cards().size()) {
            card.getChildren()
                    .add(Ui.label("and " + Words.count(domain.cards().size() - shown.size(), "more node"), "muted"));
        }
        return card;
    }

    private static void paint(GraphicsContext g, Palette palette, Result result, List<NodeCard> cards) {
        double width = Math.max(NAME + 60, Math.min(MOST_WIDTH, g.getCanvas().getWidth()));
        g.setFill(palette.panel());
        g.fillRoundRect(0, 0, width, g.getCanvas().getHeight(), 8, 8);
        Palette.outline(
                g,
                palette.border(),
                1,
                false,
                new Rectangle2D(0, 0, width, g.getCanvas().getHeight()),
                8);
        for (int at = 0; at < cards.size(); at++) {
            NodeCard card = cards.get(at);
            double top = 4 + at * ROW;
            Palette.write(g, card.node().shortName(), Palette.SMALL, palette.text(), 8, top + ROW / 2, NAME - 12);
            Rectangle2D bar = new Rectangle2D(NAME, top + 3, width - NAME - 8, ROW - 6);
            paintUse(g, palette, result, card, bar);
            if (card.state() == NodeCard.State.LAUNCHED) {
                Palette.outline(g, palette.accent(), 1, true, bar, 0);
            }
        }
    }

    private static void paintUse(GraphicsContext g, Palette palette, Result result, NodeCard card, Rectangle2D bar) {
        double unit = card.total() == 0 ? 0 : bar.getWidth() / card.total();
        g.setFill(palette.track());
        g.fillRect(bar.getMinX(), bar.getMinY(), bar.getWidth(), bar.getHeight());
        g.setFill(palette.otherWork());
        g.fillRect(bar.getMinX(), bar.getMinY(), unit * card.used(card.resource()), bar.getHeight());
        double x = bar.getMinX();
        for (Plan.Tenant tenant : card.tenants()) {
            double held = Math.min(bar.getMaxX() - x, unit * tenant.held().get(card.resource()));
            g.setFill(palette.workload(result, tenant.outcome().name()));
            g.fillRect(x, bar.getMinY(), held, bar.getHeight());
            x += held;
        }
        g.setFill(palette.panel());
        for (int device = 1; device < card.total() && card.total() <= MOST_DEVICES; device++) {
            g.fillRect(Math.rint(bar.getMinX() + device * unit) - 1, bar.getMinY(), 2, bar.getHeight());
        }
    }
}
