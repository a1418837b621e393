package dev.berth.engine.explain.rule;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.workload.Scenario;

/** One node type, with the scenario that it belongs to. */
public record NodeTypeRuleSubject(Scenario scenario, NodeType type) {}
