package dev.berth.views.fleet;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.wording.Words;
import dev.berth.views.picture.CanvasPrimitives;
import dev.berth.views.picture.CostOrIdleColourScale;
import dev.berth.views.picture.Drawing;
import dev.berth.views.picture.NodeResourceShares;
import dev.berth.views.picture.RowPacker;
import dev.berth.views.picture.SelectableRegion;
import dev.berth.views.picture.SelectionSnapshot;
import dev.berth.views.state.planning.PlannedNodeViewData;
import dev.berth.views.state.selection.Selection;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import javafx.geometry.Rectangle2D;
import org.jspecify.annotations.Nullable;

/**
 * The Fleet picture laid out for one width and zoom level: a tile for each node, a frame around each slice, and a
 * heading for each section.
 */
public final class FleetLayout implements Drawing {
    /** The box of a section's heading. */
    record Heading(FleetSections.Section section, Rectangle2D box) {}

    /**
     * The frame around the hosts of one TPU slice. {@code split} names a workload on this slice that is spread over
     * more slices than it needs, or is null.
     */
    public record SliceFrame(
            String slice,
            String shape,
            boolean broken,
            @Nullable String split,
            List<PlannedNodeViewData> hosts,
            Rectangle2D box)
            implements SelectableRegion {
        @Override
        public String key() {
            return "\0" + slice;
        }

        @Override
        public String description() {
            return "slice " + slice + " · " + shape + " · " + FleetSections.tally(hosts)
                    + (split == null ? "" : " · " + split + " is split");
        }

        @Override
        public void select(Selection selection) {
            selection.selectSlice(slice);
        }

        @Override
        public boolean isSelected(SelectionSnapshot selected) {
            return selected.node() == null && slice.equals(selected.slice());
        }
    }

    /** The box of one node, with the gauges that are drawn in it. */
    public record Tile(
            PlannedNodeViewData node,
            List<NodeResourceShares> gauges,
            CostOrIdleColourScale.@Nullable NodeHeat heat,
            Rectangle2D box)
            implements SelectableRegion {
        @Override
        public String key() {
            return node.rayNode().id();
        }

        @Override
        public String description() {
            return node.describe() + (heat == null ? "" : " · " + heat.phrase());
        }

        @Override
        public void select(Selection selection) {
            selection.selectNode(node.rayNode());
        }

        @Override
        public boolean isSelected(SelectionSnapshot selected) {
            return key().equals(selected.node()) || node.holds(selected.workload());
        }
    }

    final FleetSections model;
    final TileZoom zoom;
    final List<Heading> headings = new ArrayList<>();

    private final List<SliceFrame> frames = new ArrayList<>();
    private final List<Tile> tiles = new ArrayList<>();
    private final List<SelectableRegion> regions = new ArrayList<>();
    private final BooleanSupplier marksChanges;
    private final double height;

    FleetLayout(FleetSections model, TileZoom zoom, double width, BooleanSupplier marksChanges) {
        this(model, zoom, FleetSectionColumnsLayout.of(model.sections(), zoom, width), marksChanges);
    }

    FleetLayout(FleetSections model, TileZoom zoom, FleetSectionColumnsLayout page, BooleanSupplier marksChanges) {
        this.model = model;
        this.zoom = zoom;
        this.marksChanges = marksChanges;

        for (int at = 0; at < page.blocks().size(); at++) {
            add(page.blocks().get(at), page.places().get(at));
        }
        height = page.height();
    }

    /**
     * Returns the largest zoom level at which all nodes are in view. If there is none, returns the smallest legible
     * one.
     */
    static TileZoom fitting(FleetSections model, double width, double height) {
        int nodes = model.shownPlan().nodes().size();
        // The minimum tile width depends on the node count: a few nodes always get tiles wide enough for their names.
        TileZoom smallest = new TileZoom(minTileWidth(nodes), 1);
        return TileZoom.AUTO_FIT_STEPS.stream()
                .filter(zoom -> zoom.width() >= smallest.width() && (zoom.width() + 3 * MARGIN) * zoom.scale() <= width)
                // Allow a zoom that enlarges the node names only in a wide pane. In a narrow one, as beside the editor,
                // they would dwarf the rest of the window's text.
                .filter(zoom -> !zoom.showsName() || zoom.scale() <= Math.max(1.1, width / 700))
                .filter(zoom -> nodes * zoom.pixels() * zoom.height(1) * zoom.scale() <= width * height)
                .filter(zoom -> FleetSectionColumnsLayout.of(model.sections(), zoom, width)
                                        .height()
                                * zoom.scale()
                        <= height)
                .findFirst()
                .orElse(smallest);
    }

    private void add(FleetSectionColumnsLayout.SectionBlock block, Rectangle2D place) {
        headings.add(new Heading(
                block.section(),
                new Rectangle2D(
                        place.getMinX(), place.getMinY(), place.getWidth(), FleetSectionColumnsLayout.HEADING)));
        double tall = zoom.height(block.section().resources());
        Iterator<List<NodeResourceShares>> gauges = model.gauges(
                        block.section(), zoom.gauges(block.section().resources()))
                .iterator();
        for (int at = 0; at < block.runs().size(); at++) {
            FleetSections.NodeRun run = block.section().runs().get(at);
            Rectangle2D own = block.runs().get(at);
            Rectangle2D box = new Rectangle2D(
                    place.getMinX() + own.getMinX(), place.getMinY() + own.getMinY(), own.getWidth(), own.getHeight());
            double inset = run.slice() == null ? 0 : zoom.inset();
            double title = run.slice() == null ? 0 : zoom.frameTitle();
            if (run.slice() != null) {
                SliceFrame frame =
                        new SliceFrame(run.slice(), run.shape(), run.broken(), run.split(), run.nodes(), box);
                frames.add(frame);
                regions.add(frame);
            }
            RowPacker hosts = new RowPacker(
                    box.getMinX() + inset,
                    box.getMinY() + inset + title,
                    box.getWidth() - 2 * inset,
                    zoom.gap(),
                    zoom.gap());
            for (PlannedNodeViewData node : run.nodes()) {
                Tile tile = new Tile(
                        node, gauges.next(), model.colourScheme().heatOf(node), hosts.place(zoom.width(), tall));
                tiles.add(tile);
                regions.add(tile);
            }
        }
    }

    public List<SliceFrame> frames() {
        return frames;
    }

    public List<Tile> tiles() {
        return tiles;
    }

    public Optional<Tile> tileOf(@Nullable String node) {
        return Lists.first(tiles, tile -> tile.key().equals(node));
    }

    @Override
    public double height() {
        return height;
    }

    @Override
    public double scale() {
        return zoom.scale();
    }

    @Override
    public List<SelectableRegion> regions() {
        return regions;
    }

    @Override
    public String summary() {
        return Words.count(tiles.size(), "node") + ". "
                + Words.list(Lists.map(model.sections(), section -> section.name() + ": " + section.detail()), 6);
    }

    @Override
    public void paint(CanvasPrimitives pen) {
        new FleetPainter(pen, this, marksChanges.getAsBoolean() ? model.changedNodeIds() : Set.of()).paint();
    }

    private static double minTileWidth(int nodeCount) {
        if (nodeCount <= 16) {
            return 44;
        }
        return nodeCount <= 5000 ? 6 : 4;
    }
}
