package dev.berth.engine.finding;

import java.util.Locale;

/** How grave a finding is, the gravest first. */
public enum Severity {
    ERROR,
    WARNING,
    INFO;

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
