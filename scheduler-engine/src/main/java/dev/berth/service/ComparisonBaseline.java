package dev.berth.service;

import dev.berth.engine.text.SourceText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The earlier side of a comparison. It is planned on the same live cluster, with the same what-if, as the later side. */
public sealed interface ComparisonBaseline {
    /** The same paths at a Git revision. */
    record Revision(String name) implements ComparisonBaseline {}

    /** Other sources in place of all of them. */
    record OtherSources(List<InputSource> sources, @Nullable String environment) implements ComparisonBaseline {}

    /** The same sources, with this text in place of the one of its name. */
    record ReplacedText(SourceText text) implements ComparisonBaseline {}

    /** The same sources on the release of Ray that they name, where the later side tries another. */
    record OwnRelease() implements ComparisonBaseline {}
}
