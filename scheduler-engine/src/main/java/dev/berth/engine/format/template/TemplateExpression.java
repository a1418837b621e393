package dev.berth.engine.format.template;

/** A parsed expression of any template language. */
@FunctionalInterface
public interface TemplateExpression {
    TemplateValue evaluate(TemplateScope scope);
}
