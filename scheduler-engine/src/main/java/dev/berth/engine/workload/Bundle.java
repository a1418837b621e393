package dev.berth.engine.workload;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;

/** Resources wanted together on one node that matches a selector. */
public record Bundle(Resources resources, Selector selector) {}
