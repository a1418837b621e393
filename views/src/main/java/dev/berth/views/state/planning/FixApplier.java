package dev.berth.views.state.planning;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.edit.TextDiff;
import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.explain.cause.Causes;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.fix.Fix;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.text.SourceText;
import dev.berth.views.state.documents.OpenDocuments;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Proves and applies fixes in the open documents. */
public record FixApplier(OpenDocuments workspace, BackgroundPlanner planning, Consumer<String> notice) {
    /** A proven fix, the texts that it was proven on, and its diff. */
    public record Offer(Fix fix, List<SourceText> before, List<String> diff) {}

    /** A finding's proven fixes, and why each other remedy is not offered. */
    public record Proofs(List<Offer> offers, List<String> refusals) {}

    public void prove(Finding finding, Consumer<Proofs> answer) {
        planning.ask(
                result -> {
                    Fixer fixer = new Fixer(result.run(), result.analysis(), Fixer.THOROUGH);
                    List<Offer> offers = Lists.map(
                            fixer.prove(Causes.withChoices(result.catalog(), finding)),
                            fix -> offer(fix, result.sources()));
                    return new Proofs(offers, Lists.map(fixer.refusalsOf(finding), Fixer.Refusal::describe));
                },
                answer);
    }

    public static Offer offer(Fix fix, List<SourceText> sources) {
        List<SourceText> touched = sources.stream()
                .filter(source ->
                        fix.edits().stream().anyMatch(edit -> edit.file().equals(source.name())))
                .toList();
        Function<SourceText, List<String>> diff = source -> TextDiff.withoutSecrets(
                        source.name(),
                        source.text(),
                        TextEdit.apply(source, fix.edits()).text())
                .orElse(List.of(
                        "", "+++ " + source.name(), "Not shown: the lines around this edit may hold a secret."));
        return new Offer(
                fix,
                touched,
                touched.stream()
                        .flatMap(source -> diff.apply(source).stream().skip(1))
                        .toList());
    }

    public void apply(Offer offer) {
        offer.before.forEach(source -> planning.openInProject(source.name()));
        offer.before.forEach(source -> workspace.openIfFollowed(source.name(), offer.before));
        if (!offer.before.stream()
                .allMatch(source -> workspace
                        .find(source.name())
                        .filter(document -> document.text().get().equals(source.text()))
                        .isPresent())) {
            notice.accept("The text has changed since that fix was proven");
            return;
        }
        for (SourceText source : offer.before) {
            SourceText edited = TextEdit.apply(source, offer.fix.edits());
            workspace.find(source.name()).orElseThrow().text().set(edited.text());
            int first = offer.fix.edits().stream()
                    .filter(edit -> edit.file().equals(source.name()))
                    .mapToInt(TextEdit::start)
                    .min()
                    .orElseThrow();
            planning.reveal(edited.locate(first, first), true);
        }
        notice.accept("Applied: " + offer.fix.title());
    }
}
