package dev.berth.engine.fix;

import dev.berth.engine.Manifests;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.render.RenderedManifest;
import dev.berth.engine.format.render.Renderer;
import dev.berth.engine.text.SourceText;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Stands in for a Helm chart with one worker group, {@code g}, whose values file gives a {@code maxReplicas} of 2.
 * In the group's lines, MAX stands for that value, and RANDOM for a new password on each rendering.
 */
final class OneGroupChart implements Renderer {
    private static final SourceText VALUES = new SourceText("values.yaml", "worker: {groupName: g, maxReplicas: 2}\n");

    private final String[] groupLines;

    OneGroupChart(String... groupLines) {
        this.groupLines = groupLines;
    }

    @Override
    public RenderedManifest render(UnaryOperator<SourceText> latest) {
        SourceText values = latest.apply(VALUES);
        // As with the real renderer, which caches its output, the same values give the same password.
        String manifest = Manifests.cluster(Manifests.group("g", groupLines))
                .replace("MAX", DocumentParser.parse(values).get(0).textAt("worker", "maxReplicas"))
                .replace("RANDOM", "p" + values.text().hashCode());
        return new RenderedManifest(RenderedManifest.Tool.HELM, new SourceText("out", manifest), List.of(values), null);
    }

    @Override
    public boolean mayUse(String file) {
        return file.equals(VALUES.name());
    }
}
