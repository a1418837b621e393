package dev.berth.engine.format.render;

import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An overlay's resources, merge patches and JSON patches, in files of their own or inside a kustomization. */
final class PatchLayers implements Layers {
    /** The one that is applied last comes first. */
    private final List<Value> documents = new ArrayList<>();

    PatchLayers(List<SourceText> kept) {
        kept.forEach(file -> Layers.documents(file).forEach(this::add));
    }

    private void add(Value document) {
        documents.add(0, document);
        Stream.of("patches", "patchesJson6902", "patchesStrategicMerge")
                .flatMap(key -> Step.to(key).from(document).stream())
                .flatMap(list -> Step.children(list).stream())
                .map(item -> Step.to("patch").from(item).orElse(item))
                .filter(patch -> patch.isScalar() && patch.text().contains("\n"))
                .forEach(patch -> Documents.parseEmbedded(patch).forEach(inner -> documents.add(0, inner)));
    }

    @Override
    public List<Spot> spots(Value object, List<Step> path) {
        List<Spot> spots = new ArrayList<>();
        for (Value document : documents) {
            if (document.isList()) {
                int first = spots.size();
                document.items().forEach(operation -> spot(operation, path).ifPresent(spot -> spots.add(first, spot)));
            } else if (isAbout(document, object)) {
                spots.add(new Spot(document, path));
            }
        }
        return spots;
    }

    @Override
    public Optional<Spot> target(Value object, List<Step> path, Predicate<String> isShared) {
        List<Spot> all = spots(object, path);
        return Lists.first(all, spot -> spot.value().isPresent())
                .or(() -> Lists.first(all, spot -> spot.parent().isPresent()));
    }

    /** An overlay may put a prefix or a suffix on the name. */
    private static boolean isAbout(Value document, Value object) {
        String name = Step.text(document, "metadata", "name");
        return name != null
                && Objects.equals(Step.text(document, "kind"), Step.text(object, "kind"))
                && String.valueOf(Step.text(object, "metadata", "name")).contains(name);
    }

    private static Optional<Spot> spot(Value operation, List<Step> path) {
        String pointer = Step.text(operation, "path");
        Value value = Step.to("value").from(operation).orElse(null);
        if (pointer == null || value == null || "test".equals(Step.text(operation, "op"))) {
            return Optional.empty();
        }
        String[] tokens = pointer.replaceFirst("^/", "").split("/", -1);
        for (int at = 0; at < tokens.length; at++) {
            if (at == path.size()) {
                return Optional.empty();
            }
            Step step = path.get(at);
            boolean wholeItem = at == tokens.length - 1 && step.name() != null;
            if (wholeItem
                    ? !Objects.equals(step.name(), Step.nameOf(value))
                    : !tokens[at].replace("~1", "/").replace("~0", "~").equals(step.token())) {
                return Optional.empty();
            }
        }
        return Optional.of(new Spot(value, Step.after(path, tokens.length)));
    }
}
