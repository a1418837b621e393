package dev.berth.app.push;

import dev.berth.app.history.LocalHistories;
import dev.berth.app.live.Peers;
import dev.berth.app.store.Home;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.source.SourceText;
import dev.berth.port.Clusters;
import dev.berth.port.Connection;
import dev.berth.port.LiveCluster;
import dev.berth.port.Proposal;
import dev.berth.port.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Real clusters, over HTTP. */
public record RayClusters(Map<String, String> environment, Journal journal, Duration timeout) implements Clusters {
    public RayClusters(Map<String, String> environment, Duration timeout) {
        this(environment, new Journal(Home.of(environment)), timeout);
    }

    @Override
    public LiveCluster connect(Connection connection, @Nullable String token) {
        Peers peers = new Peers(connection, token, environment, timeout);
        return new LiveCluster() {
            @Override
            public Snapshot read() {
                return peers.snapshot();
            }

            @Override
            public Proposal proposePush(List<SourceText> files, FileResolver resolver, Map<String, String> variables) {
                return new Push(peers, journal, files, resolver, variables).proposal();
            }

            @Override
            public Proposal proposeUndo(String pushId) {
                return new Undo(peers, journal, pushId).proposal();
            }

            @Override
            public void close() {
                peers.close();
            }
        };
    }

    @Override
    public List<PastPush> history() {
        return journal.entries().stream().map(Journal.Entry::summary).toList();
    }

    @Override
    public void forget(String pushId) {
        journal.forget(pushId);
    }

    @Override
    public LocalHistories histories() {
        return new LocalHistories(Home.of(environment), this::history);
    }
}
