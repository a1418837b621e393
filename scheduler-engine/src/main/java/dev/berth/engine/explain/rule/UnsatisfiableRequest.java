package dev.berth.engine.explain.rule;

import dev.berth.engine.explain.evidence.SelectorMatchCandidates;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Workload;

/** What one unit of a workload needs, where no node or node type could hold that even when empty. */
public record UnsatisfiableRequest(SelectorMatchCandidates catalog, Workload workload, Bundle need) {}
