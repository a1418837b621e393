package dev.berth.engine.format.render;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.format.tree.Edits;
import dev.berth.engine.format.tree.Morph;
import dev.berth.engine.format.tree.SideEffects;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Excerpt;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.TextEdit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes in the kept files each change between a rendered text and an edited one. Only rendering again shows that it worked. */
final class Lift {
    private final Rendering original;
    private Predicate<String> isShared;
    private Rendering now;

    Lift(Rendering original, Predicate<String> isShared) {
        this.isShared = isShared;
        this.original = original;
        now = original;
    }

    List<TextEdit> to(SourceText edited) {
        List<Value> wanted = Documents.parse(edited);
        for (int at = 0; at < Math.min(wanted.size(), original.objects().size()); at++) {
            Value object = original.objects().get(at);
            noteRemovals(object, List.of(), object, wanted.get(at));
        }
        for (int at = 0; at < Math.min(wanted.size(), original.objects().size()); at++) {
            Value object = original.objects().get(at);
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
    private void noteRemovals(Value object, List<Step> path, Value old, @Nullable Value wanted) {
        if (wanted == null) {
            now.layers()
                    .written(object, path)
                    .map(Spot::file)
                    .filter(isShared)
                    .ifPresent(from -> isShared = file -> !file.equals(from));
            return;
        }
        for (int at = 0; at < Step.children(old).size(); at++) {
            Step step = Step.into(old, at);
            noteRemovals(
                    object,
                    Step.join(path, List.of(step)),
                    Step.children(old).get(at),
                    step.from(wanted).orElse(null));
        }
    }

    private void compare(Value object, List<Step> path, Value old, Value wanted) {
        if (Objects.equals(Morph.plain(old), Morph.plain(wanted))) {
            return;
        }
        if (old.isMapping() && wanted.isMapping()) {
            for (Value entry : wanted.entries()) {
                Value own = old.entry(entry.key());
                List<Step> inner = Step.join(path, Step.keys(entry.key()));
                if (own == null) {
                    put(object, inner, entry);
                } else {
                    compare(object, inner, own, entry);
                }
            }
            Lists.filter(old.entries(), entry -> wanted.entry(entry.key()) == null)
                    .forEach(entry -> remove(object, Step.join(path, Step.keys(entry.key()))));
        } else if (old.isList()
                && wanted.isList()
                && old.items().size() == wanted.items().size()) {
            for (int at = 0; at < old.items().size(); at++) {
                compare(
                        object,
                        Step.join(path, List.of(Step.into(old, at))),
                        old.items().get(at),
                        wanted.items().get(at));
            }
        } else if (old.isScalar() && wanted.isScalar() && old.text().contains("\n")) {
            apply(now.block(object, path, old).filter(Excerpt::editable).map(own -> inBlock(own, wanted.text())));
        } else {
            put(object, path, wanted);
        }
    }

    private void put(Value object, List<Step> path, Value wanted) {
        apply(now.layers()
                .target(object, path, isShared)
                .flatMap(spot -> spot.put(requireNonNullElse(Morph.plain(wanted), ""))));
    }

    private void remove(Value object, List<Step> path) {
        apply(now.layers()
                .written(object, path)
                .filter(spot -> !spot.path().isEmpty())
                .flatMap(Spot::value)
                .map(Edits::remove));
    }

    private void apply(Optional<TextEdit> edit) {
        List<TextEdit> edits = List.of(edit.orElseThrow(
                () -> new InputException(original.text().name(), "No file of yours takes this change.")));
        now.kept().stream()
                .filter(file -> Layers.isYaml(file))
                .forEach(file -> SideEffects.refuse(file, edits, users -> false));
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
