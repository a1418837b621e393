package dev.berth.views.shell;

import dev.berth.engine.source.Lists;
import dev.berth.views.autoscaler.AutoscalerView;
import dev.berth.views.builder.BuilderView;
import dev.berth.views.capacity.CostView;
import dev.berth.views.capacity.ResilienceView;
import dev.berth.views.fleet.FleetView;
import dev.berth.views.groups.GroupsView;
import dev.berth.views.inspector.InspectorView;
import dev.berth.views.live.PushesView;
import dev.berth.views.model.Workbench;
import dev.berth.views.project.CompareView;
import dev.berth.views.project.ProjectView;
import dev.berth.views.tables.Tables;
import dev.berth.views.timeline.TimelineView;
import dev.berth.views.topology.DomainsView;
import dev.berth.views.topology.TopologyView;
import dev.berth.views.tree.ClusterTree;
import dev.berth.views.whatif.WhatIfView;
import dev.berth.views.widget.Overlays;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javafx.scene.Node;
import org.kordamp.ikonli.feather.Feather;

/** Every tool window. A line here gives one its tab, its button on the stripe, its menu item and its keys. */
final class Tools {
    final List<Tool> all = new ArrayList<>();

    Tools(Workbench bench, Overlays overlays) {
        add("Cluster", Feather.LAYERS, Place.LEFT, "Alt+1", () -> new ClusterTree(bench));
        add("Project", Feather.FOLDER, Place.LEFT, "Alt+0", () -> new ProjectView(bench, overlays));
        add("Fleet", Feather.GRID, Place.PICTURES, "Shortcut+1", () -> new FleetView(bench));
        add("Topology", Feather.BOX, Place.PICTURES, "Shortcut+2", () -> new TopologyView(bench));
        add("Groups", Feather.GIT_MERGE, Place.PICTURES, "Shortcut+3", () -> new GroupsView(bench));
        add("Domains", Feather.COLUMNS, Place.PICTURES, "Shortcut+4", () -> new DomainsView(bench));
        add("Compare", Feather.GIT_PULL_REQUEST, Place.PICTURES, "Shortcut+5", () -> new CompareView(bench));
        add("Inspector", Feather.INFO, Place.RIGHT, "Alt+2", () -> new InspectorView(bench, overlays));
        add("Builder", Feather.SLIDERS, Place.RIGHT, "Alt+3", () -> new BuilderView(bench));
        add("Problems", Feather.ALERT_CIRCLE, Place.BOTTOM, "Alt+4", () -> Tables.problemsView(bench));
        add("Plan", Feather.LIST, Place.BOTTOM, "Alt+5", () -> Tables.planView(bench));
        add("Nodes", Feather.SERVER, Place.BOTTOM, "Alt+6", () -> Tables.nodesView(bench));
        add("Autoscaler", Feather.TRENDING_UP, Place.BOTTOM, "Alt+7", () -> new AutoscalerView(bench));
        add("What if", Feather.SHUFFLE, Place.BOTTOM, "Alt+8", () -> new WhatIfView(bench));
        add("Pushes", Feather.UPLOAD_CLOUD, Place.BOTTOM, "Alt+9", () -> new PushesView(bench, overlays));
        add("Cost", Feather.DOLLAR_SIGN, Place.BOTTOM, "Shortcut+6", () -> new CostView(bench));
        add("Resilience", Feather.SHIELD, Place.BOTTOM, "Shortcut+7", () -> new ResilienceView(bench));
        add("Timeline", Feather.CLOCK, Place.BOTTOM, "Shortcut+8", () -> new TimelineView(bench));
    }

    private void add(String name, Feather icon, Place home, String keys, Supplier<Node> make) {
        all.add(new Tool(name, icon, home, keys, make));
    }

    Tool named(String name) {
        return Lists.first(all, tool -> tool.name.equals(name)).orElseThrow();
    }
}
