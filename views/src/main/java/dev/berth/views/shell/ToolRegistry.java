package dev.berth.views.shell;

import dev.berth.engine.collect.Lists;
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
import dev.berth.views.tables.PlanTables;
import dev.berth.views.timeline.TimelineView;
import dev.berth.views.topology.DomainsView;
import dev.berth.views.topology.TopologyView;
import dev.berth.views.tree.ClusterTree;
import dev.berth.views.whatif.WhatIfView;
import dev.berth.views.widget.InWindowDialogs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javafx.scene.Node;
import org.kordamp.ikonli.feather.Feather;

/** Every tool window. A line here gives one its tab, its button on the stripe, its menu item and its keys. */
final class ToolRegistry {
    final List<Tool> all = new ArrayList<>();

    ToolRegistry(Workbench bench, InWindowDialogs overlays) {
        add("Cluster", Feather.LAYERS, DockArea.LEFT, "Alt+1", () -> new ClusterTree(bench));
        add("Project", Feather.FOLDER, DockArea.LEFT, "Alt+0", () -> new ProjectView(bench, overlays));
        add("Fleet", Feather.GRID, DockArea.PICTURES, "Shortcut+1", () -> new FleetView(bench));
        add("Topology", Feather.BOX, DockArea.PICTURES, "Shortcut+2", () -> new TopologyView(bench));
        add("Groups", Feather.GIT_MERGE, DockArea.PICTURES, "Shortcut+3", () -> new GroupsView(bench));
        add("Domains", Feather.COLUMNS, DockArea.PICTURES, "Shortcut+4", () -> new DomainsView(bench));
        add("Compare", Feather.GIT_PULL_REQUEST, DockArea.PICTURES, "Shortcut+5", () -> new CompareView(bench));
        add("Inspector", Feather.INFO, DockArea.RIGHT, "Alt+2", () -> new InspectorView(bench, overlays));
        add("Builder", Feather.SLIDERS, DockArea.RIGHT, "Alt+3", () -> new BuilderView(bench));
        add("Problems", Feather.ALERT_CIRCLE, DockArea.BOTTOM, "Alt+4", () -> PlanTables.problemsView(bench));
        add("Plan", Feather.LIST, DockArea.BOTTOM, "Alt+5", () -> PlanTables.planView(bench));
        add("Nodes", Feather.SERVER, DockArea.BOTTOM, "Alt+6", () -> PlanTables.nodesView(bench));
        add("Autoscaler", Feather.TRENDING_UP, DockArea.BOTTOM, "Alt+7", () -> new AutoscalerView(bench));
        add("What if", Feather.SHUFFLE, DockArea.BOTTOM, "Alt+8", () -> new WhatIfView(bench));
        add("Pushes", Feather.UPLOAD_CLOUD, DockArea.BOTTOM, "Alt+9", () -> new PushesView(bench, overlays));
        add("Cost", Feather.DOLLAR_SIGN, DockArea.BOTTOM, "Shortcut+6", () -> new CostView(bench));
        add("Resilience", Feather.SHIELD, DockArea.BOTTOM, "Shortcut+7", () -> new ResilienceView(bench));
        add("Timeline", Feather.CLOCK, DockArea.BOTTOM, "Shortcut+8", () -> new TimelineView(bench));
    }

    private void add(String name, Feather icon, DockArea home, String keys, Supplier<Node> make) {
        all.add(new Tool(name, icon, home, keys, make));
    }

    Tool named(String name) {
        return Lists.first(all, tool -> tool.name.equals(name)).orElseThrow();
    }
}
