package dev.berth.views.picture;

import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Workload;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.Palette;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.scene.paint.Color;
import org.jspecify.annotations.Nullable;

/** What the colours of a picture stand for: who holds a share, or a figure of its node. */
public final class Colouring {
    /** What to colour by. */
    public enum By {
        WORKLOAD("workload"),
        JOB("job"),
        COST("cost"),
        IDLE("idle time");

        public final String phrase;

        By(String phrase) {
            this.phrase = phrase;
        }
    }

    /** With more holders than this, colours would repeat until they said nothing, so only the largest keep theirs. */
    private static final int MOST_COLOURED = 20;

    private final ShownPlan result;
    private final Palette palette;
    private final By by;
    private final Function<NodeSummary, List<String>> drawn;
    private final @Nullable HeatScale heat;
    private final boolean hasLive;
    private final Map<String, Color> colours = new LinkedHashMap<>();
    private final List<Legend.Entry> entries = new ArrayList<>();
    private final List<Legend.Entry> keys = new ArrayList<>();

    /** By workload, for a picture that shows only what each node is for. */
    public static Colouring ofMainResource(ShownPlan result, Palette palette, List<NodeSummary> cards) {
        return new Colouring(result, palette, By.WORKLOAD, cards, card -> List.of(card.resource()));
    }

    /** {@code drawn} gives the resources of a node that the picture may show. */
    public Colouring(
            ShownPlan result,
            Palette palette,
            By by,
            List<NodeSummary> cards,
            Function<NodeSummary, List<String>> drawn) {
        this.drawn = drawn;
        this.result = result;
        this.palette = palette;
        this.by = by;
        hasLive = result.hasLiveWork();
        heat = switch (by) {
            case COST -> HeatScale.ofCost(result, palette, cards);
            case IDLE -> HeatScale.ofIdleTime(palette, cards);
            case WORKLOAD, JOB -> null;
        };
        if (heat == null) {
            colourHolders(cards);
        } else {
            entries.addAll(heat.legend());
        }
        addKeys(cards);
    }

    private @Nullable String nameOf(Workload holder) {
        return by == By.JOB ? holder.job() : holder.name();
    }

    private void colourHolders(List<NodeSummary> cards) {
        Map<String, Double> weights = new HashMap<>();
        boolean nameless = false;
        for (NodeSummary card : cards) {
            List<String> resources = drawn.apply(card);
            for (Plan.Tenant tenant : card.tenants()) {
                if (resources.stream().anyMatch(resource -> tenant.held().get(resource) > 0)) {
                    String name = nameOf(tenant.outcome().workload());
                    if (name == null) {
                        nameless = true;
                    } else {
                        weights.merge(
                                name, tenant.held().get(card.resource()) / Math.max(1, card.total()), Double::sum);
                    }
                }
            }
        }
        Map<String, Color> own = new LinkedHashMap<>();
        for (WorkloadOutcome outcome : result.plan().outcomes()) {
            String name = nameOf(outcome.workload());
            if (name != null && weights.containsKey(name) && !own.containsKey(name)) {
                own.put(name, by == By.JOB ? ofJob(name, own.values()) : palette.workload(result, name));
            }
        }
        Map<Color, String> largest = new HashMap<>();
        own.forEach((name, colour) -> largest.merge(
                colour, name, BinaryOperator.maxBy(Comparator.comparing(each -> weights.getOrDefault(each, 0.0)))));
        own.forEach((name, colour) -> {
            if (own.size() <= MOST_COLOURED || name.equals(largest.get(colour))) {
                colours.put(name, colour);
                entries.add(new Legend.Entry(name, Legend.Mark.SOLID, colour, by == By.WORKLOAD));
            }
        });
        int rest = own.size() - colours.size();
        if (rest > 0 || nameless) {
            String more = rest == 0 ? "" : Words.count(rest, "more " + by.phrase);
            String moreOrNone = rest == 0 ? "no job" : more + ", or none";
            key(nameless ? moreOrNone : more, Legend.Mark.SOLID, palette.smallWork());
        }
    }

    /** By its name, so that it keeps its colour while others come and go, unless that colour is taken. */
    private Color ofJob(String name, Collection<Color> taken) {
        List<Color> all = palette.workloads();
        int first = Math.floorMod(name.hashCode(), all.size());
        return IntStream.range(0, taken.size() < all.size() ? all.size() : 0)
                .mapToObj(step -> all.get((first + step) % all.size()))
                .filter(colour -> !taken.contains(colour))
                .findFirst()
                .orElse(all.get(first));
    }

    private void addKeys(List<NodeSummary> cards) {
        if (heat == null) {
            if (cards.stream().anyMatch(this::hasOtherWork)) {
                key("other work", Legend.Mark.SOLID, palette.otherWork());
            }
            key("free", Legend.Mark.SOLID, palette.track());
        }
        if (hasLive
                && cards.stream()
                        .flatMap(card -> card.tenants().stream())
                        .anyMatch(tenant -> isDraft(tenant.outcome().workload()))) {
            key("live", Legend.Mark.SOLID, palette.text());
            key("draft", Legend.Mark.HOLLOW, palette.text());
        }
        if (!cards.stream().allMatch(NodeSummary::isUsageKnown)) {
            key("usage unknown", Legend.Mark.HATCHED, palette.muted());
        }
        Set<NodeSummary.State> states = cards.stream().map(NodeSummary::state).collect(Collectors.toSet());
        if (states.contains(NodeSummary.State.LAUNCHED)) {
            key(NodeSummary.State.LAUNCHED.phrase, Legend.Mark.DASHED, palette.accent());
        }
        if (states.contains(NodeSummary.State.ENDED)) {
            key(NodeSummary.State.ENDED.phrase, Legend.Mark.CROSS, palette.error());
        }
        if (states.contains(NodeSummary.State.TAKEN_AWAY)) {
            key(NodeSummary.State.TAKEN_AWAY.phrase, Legend.Mark.CROSS, palette.muted());
        }
    }

    private boolean hasOtherWork(NodeSummary card) {
        return card.isUsageKnown()
                && drawn.apply(card).stream()
                        .anyMatch(name -> card.used(name)
                                        - card.tenants().stream()
                                                .mapToDouble(
                                                        tenant -> tenant.held().get(name))
                                                .sum()
                                > 0.001);
    }

    private void key(String text, Legend.Mark mark, Color colour) {
        keys.add(new Legend.Entry(text, mark, colour));
    }

    /** A picked workload has its own colour, however small it is. */
    public Color of(@Nullable Workload holder, @Nullable String picked) {
        if (holder == null) {
            return palette.otherWork();
        }
        Color colour = colours.get(nameOf(holder));
        if (colour != null) {
            return colour;
        }
        return by == By.WORKLOAD && holder.name().equals(picked)
                ? palette.workload(result, holder.name())
                : palette.smallWork();
    }

    /** Without a cluster all work is a draft, and there is nothing to tell it from. */
    public boolean isDraft(@Nullable Workload holder) {
        return hasLive && holder != null && !holder.live();
    }

    /** Null while colours stand for holders. */
    public HeatScale.@Nullable Reading reading(NodeSummary card) {
        return heat == null ? null : heat.of(card);
    }

    /** What each colour stands for. */
    public List<Legend.Entry> entries() {
        return entries;
    }

    /** What the neutral colours and the outlines stand for. */
    public List<Legend.Entry> keys() {
        return keys;
    }
}
