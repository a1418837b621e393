package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.explain.evidence.NodeTypeLimits;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.tpu.SliceShape;
import java.util.Optional;

/** The KubeRay autoscaler spells v5e its own way. */
final class TpuHeadName {
    private TpuHeadName() {}

    static Optional<Finding> find(Cluster cluster, NodeType type) {
        SliceShape shape = type.started().tpu();
        if (shape == null || cluster.scaling() == Cluster.Scaling.NONE) {
            return Optional.empty();
        }
        return type.resources().amounts().keySet().stream()
                .filter(name -> SliceShape.isHeadResource(name) && !name.equals(shape.headResource()))
                .findFirst()
                .map(name -> RuleId.TPU_HEAD_NAME
                        .warning(
                                type.origin().place(),
                                "The autoscaler expects " + code(name) + " on " + code(type.name())
                                        + ", whose nodes offer " + code(shape.headResource())
                                        + ", so a request for either cannot both launch and run.")
                        .summarisedAs(FindingSummary.of("A request for this slice cannot both launch and run")
                                .fact("Node type", code(type.name()))
                                .fact("Autoscaler", "expects " + code(name))
                                .fact("Nodes", "offer " + code(shape.headResource())))
                        .adding("Keep slices up with " + code(new NodeTypeLimits(type).minKey()) + ".")
                        .about(type.name()));
    }
}
