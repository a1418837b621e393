package dev.berth.app.history;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.history.WaitingEpisode;
import dev.berth.service.live.Snapshot;
import dev.berth.service.recording.RecordingStores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Gives each reading to the store of the cluster that it came from, since an address may come to lead to another. */
final class ClusterSwitchingRecorder implements RecordingStores.Recorder {
    private static final Duration AGENT_START_TIMEOUT = Duration.ofMinutes(2);

    private final StoreFileFamily family;
    private final FileChannel lock;
    private final BiFunction<Path, UnaryOperator<Retention>, RecordingWriter> openWriter;
    private final Retention retention;
    private Path store;
    private RecordingWriter writer;
    private String session = "";

    /** @param lock the first store's, which stands for the family */
    ClusterSwitchingRecorder(
            StoreFileFamily family,
            FileChannel lock,
            UnaryOperator<Retention> limits,
            BiFunction<Path, UnaryOperator<Retention>, RecordingWriter> open) {
        this.family = family;
        this.lock = lock;
        this.openWriter = open;
        store = family.first();
        writer = open.apply(store, limits);
        retention = writer.retention();
    }

    @Override
    public List<WaitingEpisode> add(Snapshot reading) {
        if (!reading.session().equals(session)) {
            if (!session.isEmpty() && isHeadHostnamePending(reading)) {
                writer.miss("A head was starting.");
                return List.of();
            }
            Path own = storeOf(reading);
            if (!own.equals(store)) {
                writer.miss("The address led to another cluster.");
                RecordingWriter next = openWriter.apply(own, had -> retention);
                writer.close();
                writer = next;
                store = own;
            }
            session = reading.session();
            family.dropOlderThan(reading.taken().minus(retention.age()), store);
        }
        return writer.add(reading);
    }

    /** A new head goes by its IP address until its agent reports the host, without which a restart is not recognised. */
    private static boolean isHeadHostnamePending(Snapshot reading) {
        Snapshot.Head head = reading.head();
        return head != null
                && head.host().equals(head.ip())
                && head.started().plus(AGENT_START_TIMEOUT).isAfter(reading.taken());
    }

    private Path storeOf(Snapshot reading) {
        Map<Path, RecordedClusterIdentity> clusters = new LinkedHashMap<>();
        family.members().forEach(member -> clusters.put(member, RecordingDatabase.read(member, RecordedClusterIdentity::of)));
        return Lists.first(
                        clusters.entrySet(), each -> each.getValue().sessions().contains(reading.session()))
                .or(() ->
                        Lists.first(clusters.entrySet(), each -> each.getValue().isRestartedIn(reading)))
                .or(() -> Lists.first(
                        clusters.entrySet(), each -> each.getValue().sessions().isEmpty()))
                .map(Map.Entry::getKey)
                .orElseGet(family::nextUnusedFile);
    }

    @Override
    public Path store() {
        return store;
    }

    @Override
    public void miss(String why) {
        writer.miss(why);
    }

    @Override
    public void close() {
        try (lock) {
            writer.close();
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }
}
