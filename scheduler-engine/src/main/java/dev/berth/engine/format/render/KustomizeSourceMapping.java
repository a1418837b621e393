package dev.berth.engine.format.render;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Maps paths in a rendered manifest to a kustomize overlay's resources, merge patches and JSON patches, whether those
 * are separate files or inline in a kustomization.
 */
final class KustomizeSourceMapping implements RendererSourceMapping {
    /** The overlay's resources and patches, with the one that is applied last coming first. */
    private final List<DocumentValue> documents = new ArrayList<>();

    KustomizeSourceMapping(List<SourceText> kept) {
        kept.forEach(file -> RendererSourceMapping.documents(file).forEach(this::add));
    }

    private void add(DocumentValue document) {
        documents.add(0, document);
        Stream.of("patches", "patchesJson6902", "patchesStrategicMerge")
                .flatMap(key -> PathStep.to(key).from(document).stream())
                .flatMap(list -> PathStep.children(list).stream())
                .map(item -> PathStep.to("patch").from(item).orElse(item))
                .filter(patch -> patch.isScalar() && patch.text().contains("\n"))
                .forEach(patch -> DocumentParser.parseEmbedded(patch).forEach(inner -> documents.add(0, inner)));
    }

    @Override
    public List<SourceValuePath> candidates(DocumentValue object, List<PathStep> path) {
        List<SourceValuePath> candidates = new ArrayList<>();
        for (DocumentValue document : documents) {
            if (document.isList()) {
                int first = candidates.size();
                document.items()
                        .forEach(operation ->
                                candidate(operation, path).ifPresent(candidate -> candidates.add(first, candidate)));
            } else if (isAbout(document, object)) {
                candidates.add(new SourceValuePath(document, path));
            }
        }
        return candidates;
    }

    @Override
    public Optional<SourceValuePath> target(DocumentValue object, List<PathStep> path, Predicate<String> isShared) {
        List<SourceValuePath> all = candidates(object, path);
        return Lists.first(all, candidate -> candidate.value().isPresent())
                .or(() -> Lists.first(all, candidate -> candidate.parent().isPresent()));
    }

    /**
     * Returns whether a resource or patch refers to the rendered object. The names need not be equal, because an
     * overlay may add a prefix or a suffix.
     */
    private static boolean isAbout(DocumentValue document, DocumentValue object) {
        String name = PathStep.text(document, "metadata", "name");
        return name != null
                && Objects.equals(PathStep.text(document, "kind"), PathStep.text(object, "kind"))
                && String.valueOf(PathStep.text(object, "metadata", "name")).contains(name);
    }

    private static Optional<SourceValuePath> candidate(DocumentValue operation, List<PathStep> path) {
        String pointer = PathStep.text(operation, "path");
        DocumentValue value = PathStep.to("value").from(operation).orElse(null);
        if (pointer == null || value == null || "test".equals(PathStep.text(operation, "op"))) {
            return Optional.empty();
        }
        String[] tokens = pointer.replaceFirst("^/", "").split("/", -1);
        for (int index = 0; index < tokens.length; index++) {
            if (index == path.size()) {
                return Optional.empty();
            }
            PathStep step = path.get(index);
            boolean wholeItem = index == tokens.length - 1 && step.name() != null;
            if (wholeItem
                    ? !Objects.equals(step.name(), PathStep.nameOf(value))
                    : !tokens[index].replace("~1", "/").replace("~0", "~").equals(step.token())) {
                return Optional.empty();
            }
        }
        return Optional.of(new SourceValuePath(value, PathStep.after(path, tokens.length)));
    }
}
