package dev.berth.engine.autoscale;

import dev.berth.engine.cluster.NodeType;

/** What the autoscaler launches from. A launch fails where this has nothing to give. */
@FunctionalInterface
public interface LaunchableTypes {
    LaunchableTypes NOTHING = type -> false;
    LaunchableTypes ANYTHING = type -> true;

    boolean canLaunch(NodeType type);
}
