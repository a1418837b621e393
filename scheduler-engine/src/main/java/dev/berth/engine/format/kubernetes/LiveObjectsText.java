package dev.berth.engine.format.kubernetes;

import dev.berth.engine.text.SourceText;
import java.util.List;
import java.util.Optional;

/**
 * The text in which a live or recorded cluster's Kubernetes objects follow its manifest: a {@code kubernetes} section that says whose they are, and a
 * List with one object on each line.
 */
public final class LiveObjectsText {
    private static final String START = "\n---\n# What Kubernetes has beneath this cluster\n";

    private LiveObjectsText() {}

    /** Returns the manifest followed by the objects. The section and each object are given as one line of JSON. */
    public static SourceText of(SourceText manifest, String section, List<String> objects) {
        StringBuilder text = new StringBuilder(manifest.text().stripTrailing())
                .append(START)
                .append("kubernetes: ")
                .append(section)
                .append('\n');
        if (!objects.isEmpty()) {
            text.append("---\napiVersion: v1\nkind: List\nitems:\n");
            objects.forEach(object -> text.append("- ").append(object).append('\n'));
        }
        return new SourceText(manifest.name(), text.toString());
    }

    /** Returns the text with the manifest blanked out, for when a draft replaces that. The objects keep their lines and offsets. */
    public static Optional<SourceText> withoutManifest(SourceText live) {
        int start = live.text().indexOf(START);
        return start < 0
                ? Optional.empty()
                : Optional.of(new SourceText(
                        live.name(),
                        live.text().substring(0, start).replaceAll("[^\\n]", " ")
                                + live.text().substring(start)));
    }
}
