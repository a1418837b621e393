package dev.berth.views.groups;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.evidence.SelectorMatch;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.placement.NodeRejection;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.PlacementStrategy;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.ShownPlan;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a waiting bundle lacks among the nodes as the plan leaves them. Equal questions are answered once. */
final class BundleShortage {
    private record Question(
            Bundle bundle,
            int count,
            boolean onePerNode,
            @Nullable String domain) {}

    private final ShownPlan result;
    private final Map<Question, String> answers = new HashMap<>();

    BundleShortage(ShownPlan result) {
        this.result = result;
    }

    /** For {@code count} equal bundles of a group, as a headline and further lines; empty if it is others that keep them waiting. */
    String of(Gang gang, Bundle bundle, int count) {
        Question question = gang.strategy() == PlacementStrategy.STRICT_PACK
                ? new Question(gang.sum(), 1, false, null)
                : new Question(bundle, count, gang.strategy() == PlacementStrategy.STRICT_SPREAD, gang.domain());
        return answers.computeIfAbsent(question, this::answer);
    }

    String of(Demand.Slices demand, int waiting) {
        Optional<String> tooSmall = tooSmall(
                nodes(result.match(Selector.of(Labels.POD_TYPE, demand.shape().podType()))), demand.bundle());
        if (tooSmall.isPresent()) {
            return tooSmall.get();
        }
        String shape = demand.shape().toString();
        int wanted = Math.max(1, waiting / demand.bundlesPerSlice());
        String seen = Lists.first(result.sliceCounts(), counts -> counts.shape().equals(shape))
                .map(counts -> "of that shape: " + counts.describe())
                .orElse("none of that shape is there");
        return "needs " + Words.count(wanted, "whole " + shape + " slice") + "\n" + seen;
    }

    private String answer(Question question) {
        SelectorMatch match = result.match(question.bundle.selector());
        List<NodeSummary> nodes = nodes(match);
        if (nodes.isEmpty()) {
            return Lists.first(match.steps(), step -> step.nodesSoFar() == 0)
                    .map(step ->
                            (step.nodesAlone() > 0 ? "no matching node also has\n" : "no node has\n") + step.clause())
                    .orElse("no node is there");
        }
        Resources asked = question.bundle.resources().visible().positive();
        return tooSmall(nodes, asked).orElseGet(() -> tooFull(question, nodes, asked));
    }

    private List<NodeSummary> nodes(SelectorMatch match) {
        return match.nodes().stream().mapToObj(result.cards()::get).toList();
    }

    /** Describes the first resource for which every one of the nodes is too small, if there is one. */
    private Optional<String> tooSmall(List<NodeSummary> nodes, Resources asked) {
        for (String name : asked.amounts().keySet()) {
            Resources oneResource = Resources.of(name, asked.get(name));
            List<NodeRejection.TooSmall> rejections = nodes.stream()
                    .flatMap(card -> result.capacities().checkSize(card.number(), oneResource).stream())
                    .toList();
            if (!nodes.isEmpty() && rejections.size() == nodes.size()) {
                double largest = Collections.max(Lists.map(rejections, NodeRejection.TooSmall::total));
                boolean unsure =
                        nodes.stream().anyMatch(card -> card.node().unknown().hasResource(name));
                return Optional.of("lacks a node with " + Resources.describe(name, asked.get(name)) + "\n"
                        + (unsure
                                ? "some nodes' sizes are unknown"
                                : "the largest match has " + Resources.format(name, largest)));
            }
        }
        return Optional.empty();
    }

    private String tooFull(Question question, List<NodeSummary> nodes, Resources asked) {
        long room = room(question, nodes, asked);
        if (room >= question.count) {
            return "";
        }
        String where = question.domain == null ? "" : " in one " + question.domain.replaceFirst(".*/", "");
        String tally = "room for " + room + " of " + question.count + where
                + (nodes.stream().allMatch(NodeSummary::isUsageKnown) ? "" : "; some usage is unknown");
        if (room(question, nodes, Resources.NONE) < question.count) {
            return (question.onePerNode
                            ? "lacks " + Words.count(question.count - room, "more node")
                            : "lacks nodes with that label")
                    + "\n" + tally;
        }
        String scarcest = Collections.min(
                asked.amounts().keySet(),
                Comparator.comparingLong(name -> room(question, nodes, Resources.of(name, asked.get(name)))));
        long missing = question.count - room;
        String amount = Resources.describe(scarcest, asked.get(scarcest));
        return "lacks " + (missing > 1 ? missing + " × " + amount : amount + " on one node") + "\n" + tally;
    }

    /** How many fit, in the roomiest domain if they must share one. */
    private long room(Question question, List<NodeSummary> nodes, Resources asked) {
        Map<String, Long> byDomain = new HashMap<>();
        for (NodeSummary card : nodes) {
            long fitting =
                    result.capacities().timesFitting(card.number(), asked, question.onePerNode ? 1 : question.count);
            String domain = question.domain == null ? "" : card.node().labels().get(question.domain);
            if (domain != null) {
                byDomain.merge(domain, fitting, Long::sum);
            }
        }
        return byDomain.values().stream().max(Long::compare).orElse(0L);
    }
}
