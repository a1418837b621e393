package dev.berth.port;

import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.source.SourceText;
import java.util.List;

/** One cluster. Every method waits for the network, and may throw {@link ClusterException}. */
public interface LiveCluster extends AutoCloseable {
    Snapshot read();

    /** Reads afresh, plans the files against what it read, and works out what a push would change. */
    Proposal proposePush(List<SourceText> files, FileResolver resolver);

    Proposal proposeUndo(String pushId);

    @Override
    void close();
}
