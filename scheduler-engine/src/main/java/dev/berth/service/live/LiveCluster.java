package dev.berth.service.live;

import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.text.SourceText;
import java.util.List;
import java.util.Map;

/** One cluster. Every method waits for the network, and may throw {@link ClusterException}. */
public interface LiveCluster extends AutoCloseable {
    Snapshot read();

    /** As {@link #read}, but if Ray cannot be reached because its head's pod does not run, returns what Kubernetes has. */
    default Snapshot readEvenWithoutHead() {
        return read();
    }

    /**
     * Reads afresh, plans the files against what it read, and works out what a push would change.
     *
     * @param variables set in the environment of each job, over its own
     */
    PushProposal proposePush(List<SourceText> files, FileResolver resolver, Map<String, String> variables);

    /** Reads afresh, and plans the cluster as it would be without the push. */
    PushProposal proposeUndo(String pushId);

    @Override
    void close();
}
