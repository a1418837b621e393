package dev.berth.engine.python.value;

/** A string. */
public record PyStr(String text) implements PyValue {}
