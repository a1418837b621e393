package dev.berth.engine.format.render;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.input.InputException;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.text.Excerpt;
import dev.berth.engine.text.Location;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a renderer printed, and the way back from it to the files that it was made from. */
public final class RenderedManifest {
    /** The programs that render. */
    public enum Tool {
        HELM,
        KUSTOMIZE;

        public String program() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final String KUBERAY_TEMPLATE = "ray-cluster/templates/raycluster-cluster.yaml";

    private final Tool tool;
    private final SourceText text;
    private final List<SourceText> kept;
    private final @Nullable String chartDefaults;
    private @Nullable List<DocumentValue> objects;
    private @Nullable SourceLayers layers;

    /**
     * @param kept the files that went in, each after those that it overrides
     * @param chartDefaults the name of the chart's own values among them, if they are
     */
    public RenderedManifest(Tool tool, SourceText text, List<SourceText> kept, @Nullable String chartDefaults) {
        this.tool = tool;
        this.text = text;
        this.kept = kept;
        this.chartDefaults = chartDefaults;
    }

    public Tool tool() {
        return tool;
    }

    public SourceText text() {
        return text;
    }

    public List<SourceText> kept() {
        return kept;
    }

    synchronized List<DocumentValue> objects() {
        if (objects == null) {
            objects = DocumentParser.parse(text);
        }
        return objects;
    }

    synchronized SourceLayers layers() {
        if (layers == null) {
            layers = tool == Tool.HELM ? new HelmValuesLayers(kept, chartDefaults) : new KustomizeLayers(kept);
        }
        return layers;
    }

    RenderedManifest keeping(List<SourceText> others) {
        return new RenderedManifest(tool, text, others, chartDefaults);
    }

    /** A finding on the line that the user keeps; where there is none, it says so and quotes the rendered line. */
    public Finding traced(Finding found) {
        Finding finding = found.withAdvice(needsGroupLabels(found) ? labelsAdvice() : "");
        if (!holds(finding.location())) {
            return finding;
        }
        return source(finding.location())
                .map(finding::withLocation)
                .orElseGet(() -> finding.withAdvice(untraced(finding.location())));
    }

    public InputException traced(InputException refusal) {
        Location at = refusal.location();
        if (!holds(at) || at.end() == 0) {
            return refusal;
        }
        String message = String.valueOf(refusal.getMessage());
        return source(at)
                .map(own -> new InputException(own, message, refusal.otherCluster()))
                .orElseGet(() -> new InputException(at, message + " " + untraced(at), refusal.otherCluster()));
    }

    private boolean holds(Location place) {
        return place.file().equals(text.name());
    }

    private String untraced(Location at) {
        String line = text.text().substring(text.lineStart(at.start()), text.lineEnd(at.start()));
        return "Berth found no line of your files for this: " + tool.program() + " renders it as " + quote(line.strip())
                + ".";
    }

    private boolean needsGroupLabels(Finding finding) {
        return text.text().contains(KUBERAY_TEMPLATE)
                && finding.remedies().stream()
                        .flatMap(remedy -> remedy.changes().stream())
                        .anyMatch(change -> change instanceof SourceChange.Extend extend
                                && extend.field() == Field.LABELS
                                && holds(extend.at().location()))
                && layers() instanceof HelmValuesLayers values
                && !values.hasGroupLabels()
                && !text.text().contains("\n    labels:");
    }

    private static String labelsAdvice() {
        return "KubeRay's chart cannot set a group's `labels`: its value of that name goes on the pod, where Ray does not look."
                + " Keep a copy of the chart, and under each `groupName` of its template add `labels: {{ toJson (.Values.worker."
                + HelmValuesLayers.GROUP_LABELS
                + " | default dict) }}`, with `$values` for `.Values.worker` in the additional groups.";
    }

    /** The place in a kept file that a place in the rendered text comes from. */
    public Optional<Location> source(Location place) {
        try {
            return Lists.first(holds(place) ? objects() : List.of(), each -> each.covers(place.file(), place.start()))
                    .flatMap(object -> source(object, place));
        } catch (InputException noYaml) {
            return Optional.empty();
        }
    }

    private Optional<Location> source(DocumentValue object, Location place) {
        List<PathStep> path = new ArrayList<>();
        DocumentValue at = object;
        for (int index = 0; index < PathStep.children(at).size(); index++) {
            DocumentValue child = PathStep.children(at).get(index);
            // A block ends where the next entry starts, so the last one that starts in time is meant.
            boolean last = index + 1 == PathStep.children(at).size()
                    || !PathStep.children(at).get(index + 1).covers(place.file(), place.start());
            if (last && child.covers(place.file(), place.start())) {
                path.add(PathStep.into(at, index));
                at = child;
                index = -1;
            }
        }
        DocumentValue rendered = at;
        int line = place.line() - rendered.location().line();
        if (line > 0 && rendered.isScalar() && DocumentParser.excerpt(rendered).editable()) {
            return block(object, path, rendered).map(own -> inBlock(own, line, place));
        }
        return written(object, path, rendered).map(DocumentValue::location);
    }

    /** The kept value that wins at a path, if it says what was rendered. */
    private Optional<DocumentValue> written(DocumentValue object, List<PathStep> path, DocumentValue rendered) {
        return layers().written(object, path)
                .flatMap(SourceValuePath::value)
                .filter(own -> !rendered.isScalar()
                        || (own.isScalar()
                                ? own.text().strip().equals(rendered.text().strip())
                                : rendered.key().equals("groupName")));
    }

    /** Where a text of many lines is kept: as a block, or as a whole file that the renderer takes in. */
    Optional<Excerpt> block(DocumentValue object, List<PathStep> path, DocumentValue rendered) {
        return written(object, path, rendered)
                .map(DocumentParser::excerpt)
                .or(() -> Lists.first(
                                kept,
                                file -> file.text()
                                        .stripTrailing()
                                        .equals(rendered.text().stripTrailing()))
                        .map(Excerpt::of));
    }

    /** Indentation differs, so the place is counted from the end of its line. */
    private Location inBlock(Excerpt own, int line, Location place) {
        SourceText inner = new SourceText("", own.text());
        int start = Math.max(0, inner.lineEnd(inner.startOfLine(line)) - (text.lineEnd(place.start()) - place.start()));
        int inFile = own.inFile().applyAsInt(start);
        return own.file().locate(inFile, Math.min(own.file().lineEnd(inFile), inFile + place.end() - place.start()));
    }

    /** These edits, with those of the rendered text made in the kept files. Throws {@link InputException} where none takes one. */
    public List<TextEdit> mapToKeptFiles(List<TextEdit> edits, Predicate<String> isShared) {
        List<TextEdit> others = Lists.filter(edits, edit -> !edit.file().equals(text.name()));
        return others.size() == edits.size()
                ? edits
                : Stream.concat(
                                others.stream(),
                                new RenderedEditMapper(this, isShared).to(TextEdit.apply(text, edits)).stream())
                        .toList();
    }
}
