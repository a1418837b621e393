package dev.berth.views.port;

import dev.berth.engine.format.FileResolver;
import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.source.SourceText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A live cluster at one moment, as inputs.
 *
 * @param running its nodes and work, as a scenario
 * @param manifest its RayCluster, if the connection names one
 * @param session identifies this run of the cluster
 */
public record Snapshot(SourceText running, @Nullable SourceText manifest, String session, Instant taken) {
    /** The cluster followed by the user's files. A manifest among those is a draft of the live one, and takes its place. */
    public List<SourceText> with(List<SourceText> files, FileResolver resolver) {
        List<SourceText> all = new ArrayList<>(List.of(running));
        if (manifest != null && !ScenarioReader.declaresNodeTypes(files, resolver)) {
            all.add(manifest);
        }
        all.addAll(files);
        return all;
    }
}
