package dev.berth.views.widget;

import dev.berth.engine.source.Lists;
import dev.berth.views.model.NodeCard;
import dev.berth.views.model.Result;
import dev.berth.views.model.Workbench;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.FlowPane;
import javafx.scene.paint.Color;
import javafx.scene.shape.Rectangle;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** What the colours and outlines of a picture mean. Clicking a workload picks it. */
public final class Legend extends FlowPane {
    private static final int MOST_WORKLOADS = 8;

    private final Workbench bench;
    private List<Object> shown = List.of();

    public Legend(Workbench bench) {
        this.bench = bench;
        getStyleClass().add("legend");
    }

    public void show(Result result, List<NodeCard> cards) {
        Palette palette = Palette.of(bench.dark.get());
        List<String> names = cards.stream()
                .flatMap(card -> card.tenants().stream())
                .map(tenant -> tenant.outcome().name())
                .distinct()
                .limit(MOST_WORKLOADS + 1)
                .sorted(Comparator.comparing(name -> result.order().getOrDefault(name, 0)))
                .toList();
        Set<NodeCard.State> states = cards.stream().map(NodeCard::state).collect(Collectors.toSet());
        boolean others = cards.stream()
                .anyMatch(card -> card.used(card.resource())
                                - card.tenants().stream()
                                        .mapToDouble(tenant -> tenant.held().get(card.resource()))
                                        .sum()
                        > 0.001);
        List<?> colours = Lists.map(names, name -> palette.workload(result, name));
        List<Object> wanted = List.of(names, colours, states, others, palette);
        if (wanted.equals(shown)) {
            return;
        }
        shown = wanted;
        getChildren().clear();
        names.stream()
                .limit(MOST_WORKLOADS)
                .forEach(name -> add(name, new Rectangle(10, 10, palette.workload(result, name)))
                        .setOnMouseClicked(click -> bench.selection.pickWorkload(name)));
        if (names.size() > MOST_WORKLOADS) {
            add("and more", null);
        }
        if (others) {
            add("other work", new Rectangle(10, 10, palette.otherWork()));
        }
        add("free", new Rectangle(10, 10, palette.track()));
        if (states.contains(NodeCard.State.LAUNCHED)) {
            Rectangle ghost = new Rectangle(10, 10, Color.TRANSPARENT);
            ghost.setStroke(palette.accent());
            ghost.getStrokeDashArray().addAll(2.0, 3.0);
            add("to launch", ghost);
        }
        if (states.contains(NodeCard.State.ENDED)) {
            add("ends", Ui.icon(Feather.X, "tone-error"));
        }
        if (states.contains(NodeCard.State.TAKEN_AWAY)) {
            add(NodeCard.State.TAKEN_AWAY.phrase, Ui.icon(Feather.X));
        }
    }

    private Label add(String text, @Nullable Node swatch) {
        Label label = new Label(text, swatch);
        label.setMaxWidth(160);
        getChildren().add(label);
        return label;
    }
}
