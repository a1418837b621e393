package dev.berth.engine.text;

/**
 * A placeholder or directive of a template that has no value.
 *
 * @param name the variable that would give it one
 * @param range where it is written
 */
public record Placeholder(String name, SourceRange range) {}
