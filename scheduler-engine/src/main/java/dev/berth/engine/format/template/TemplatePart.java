package dev.berth.engine.format.template;

import dev.berth.engine.text.SourceRange;
import java.util.List;

/** A part of a parsed template. Each {@code range} is that of the placeholder, or of the directive's opening tag. */
public sealed interface TemplatePart {
    record Literal(SourceRange range) implements TemplatePart {}

    record Substitution(TemplateExpression value, SourceRange range) implements TemplatePart {}

    record Condition(TemplateExpression test, List<TemplatePart> ifTrue, List<TemplatePart> ifFalse, SourceRange range)
            implements TemplatePart {}

    /**
     * A loop.
     *
     * @param rounds gives a list with a map for each round, of the names that the round sets
     * @param names those names, which are unknown in the body if the rounds are
     */
    record Loop(TemplateExpression rounds, List<String> names, List<TemplatePart> body, SourceRange range)
            implements TemplatePart {}

    /** Sets a name for the rest of the template, or of the loop's round. */
    record Assignment(String name, TemplateExpression value) implements TemplatePart {}
}
