package dev.berth.engine.format.render;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.format.document.DocumentEdits;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentRewriter;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.EditSideEffects;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.Excerpt;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes in the kept files each change between a rendered text and an edited one. Only rendering again shows that it worked. */
final class RenderedEditMapper {
    private final RenderedManifest original;
    private Predicate<String> isShared;
    private RenderedManifest now;

    RenderedEditMapper(RenderedManifest original, Predicate<String> isShared) {
        this.isShared = isShared;
        this.original = original;
        now = original;
    }

    List<TextEdit> to(SourceText edited) {
        List<DocumentValue> wanted = DocumentParser.parse(edited);
        for (int at = 0; at < Math.min(wanted.size(), original.objects().size()); at++) {
            DocumentValue object = original.objects().get(at);
            noteRemovals(object, List.of(), object, wanted.get(at));
        }
        for (int at = 0; at < Math.min(wanted.size(), original.objects().size()); at++) {
            DocumentValue object = original.objects().get(at);
            compare(object, List.of(), object, wanted.get(at));
        }
        List<TextEdit> edits = new ArrayList<>();
        for (int at = 0; at < original.kept().size(); at++) {
            SourceText before = original.kept().get(at);
            String after = now.kept().get(at).text();
            if (!before.text().equals(after)) {
                edits.add(TextEdit.between(before.name(), before.text(), after));
            }
        }
        return edits;
    }

    /** A value that moves to another key must stay in its file, or those who share that file would only lose it. */
    private void noteRemovals(
            DocumentValue object, List<PathStep> path, DocumentValue old, @Nullable DocumentValue wanted) {
        if (wanted == null) {
            now.layers()
                    .written(object, path)
                    .map(SourceValuePath::file)
                    .filter(isShared)
                    .ifPresent(from -> isShared = file -> !file.equals(from));
            return;
        }
        for (int at = 0; at < PathStep.children(old).size(); at++) {
            PathStep step = PathStep.into(old, at);
            noteRemovals(
                    object,
                    PathStep.join(path, List.of(step)),
                    PathStep.children(old).get(at),
                    step.from(wanted).orElse(null));
        }
    }

    private void compare(DocumentValue object, List<PathStep> path, DocumentValue old, DocumentValue wanted) {
        if (Objects.equals(DocumentRewriter.plain(old), DocumentRewriter.plain(wanted))) {
            return;
        }
        if (old.isMapping() && wanted.isMapping()) {
            for (DocumentValue entry : wanted.entries()) {
                DocumentValue own = old.entry(entry.key());
                List<PathStep> inner = PathStep.join(path, PathStep.keys(entry.key()));
                if (own == null) {
                    put(object, inner, entry);
                } else {
                    compare(object, inner, own, entry);
                }
            }
            Lists.filter(old.entries(), entry -> wanted.entry(entry.key()) == null)
                    .forEach(entry -> remove(object, PathStep.join(path, PathStep.keys(entry.key()))));
        } else if (old.isList()
                && wanted.isList()
                && old.items().size() == wanted.items().size()) {
            for (int at = 0; at < old.items().size(); at++) {
                compare(
                        object,
                        PathStep.join(path, List.of(PathStep.into(old, at))),
                        old.items().get(at),
                        wanted.items().get(at));
            }
        } else if (old.isScalar() && wanted.isScalar() && old.text().contains("\n")) {
            apply(now.block(object, path, old).filter(Excerpt::editable).map(own -> inBlock(own, wanted.text())));
        } else {
            put(object, path, wanted);
        }
    }

    private void put(DocumentValue object, List<PathStep> path, DocumentValue wanted) {
        apply(now.layers()
                .target(object, path, isShared)
                .flatMap(spot -> spot.put(requireNonNullElse(DocumentRewriter.plain(wanted), ""))));
    }

    private void remove(DocumentValue object, List<PathStep> path) {
        apply(now.layers()
                .written(object, path)
                .filter(spot -> !spot.path().isEmpty())
                .flatMap(SourceValuePath::value)
                .map(DocumentEdits::remove));
    }

    private void apply(Optional<TextEdit> edit) {
        List<TextEdit> edits = List.of(edit.orElseThrow(
                () -> new InputException(original.text().name(), "No file of yours takes this change.")));
        now.kept().stream()
                .filter(file -> SourceLayers.isYaml(file))
                .forEach(file -> EditSideEffects.refuse(file, edits, users -> false));
        now = now.keeping(Lists.map(now.kept(), file -> TextEdit.apply(file, edits)));
    }

    private static TextEdit inBlock(Excerpt own, String wanted) {
        TextEdit inner = TextEdit.between("", own.text().stripTrailing(), wanted.stripTrailing());
        int first = own.inFile().applyAsInt(0);
        String lead = own.file().newline() + " ".repeat(first - own.file().lineStart(first));
        return new TextEdit(
                own.file().name(),
                own.inFile().applyAsInt(inner.start()),
                own.inFile().applyAsInt(inner.end()),
                inner.replacement().replace("\r\n", "\n").replace("\n", lead));
    }
}
