package dev.berth.app.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.history.ClusterEvent;
import dev.berth.engine.input.InputException;
import dev.berth.service.ClusterConnector;
import dev.berth.service.failure.FailureMessages;
import dev.berth.service.live.Connection;
import dev.berth.service.recording.RecordingStore;
import dev.berth.service.recording.RecordingStores;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Stores on this machine, by default one for each cluster in Berth's own folder. */
public record LocalRecordingStores(Path home, Supplier<List<ClusterConnector.PastPush>> journal)
        implements RecordingStores {
    private static final String EXTENSION = ".db";

    /** A recorder begins further stores beside this one if the address comes to lead to other clusters. */
    @Override
    public Path storeOf(Connection connection) {
        String name = Stream.of(
                        connection.bareAddress(), connection.context(), connection.namespace(), connection.rayCluster())
                .filter(Objects::nonNull)
                .collect(joining(" "));

        String hash = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString().substring(0, 8);
        return home.resolve("history").resolve(safeFileName(name) + "-" + hash + EXTENSION);
    }

    private static String safeFileName(String name) {
        String plain = name.replaceAll("[^A-Za-z0-9.]+", "-");
        return plain.substring(0, Math.min(80, plain.length()));
    }

    /** Those of the stores that recorded a connection's address. */
    public List<Path> storesAt(Connection connection) {
        return Lists.filter(
                stores(),
                store -> String.valueOf(store.getFileName()).startsWith(safeFileName(connection.bareAddress()))
                        && connection.isAt(openLatest(store).recording().cluster()));
    }

    /** The stores in Berth's own folder, without those of the later clusters behind an address. */
    public List<Path> stores() {
        try (Stream<Path> files = Files.list(home.resolve("history"))) {
            return files.filter(file -> file.toString().endsWith(EXTENSION))
                    .map(StoreFileFamily::firstOf)
                    .distinct()
                    .sorted()
                    .toList();
        } catch (IOException none) {
            return List.of();
        }
    }

    @Override
    public RecordingStore open(Path store) {
        return new SqliteRecordingStore(store);
    }

    @Override
    public RecordingStore openLatest(Path store) {
        return new MultiClusterRecordingStore(new StoreFileFamily(store));
    }

    /** A store and those that were begun beside it for other clusters, the most recently written first. */
    public List<Path> familyOf(Path store) {
        return new StoreFileFamily(StoreFileFamily.firstOf(store)).members();
    }

    @Override
    public RecordingStore open(String name, byte[] store) {
        try {
            Path file = Files.createTempFile(name, EXTENSION);
            file.toFile().deleteOnExit();
            return open(Files.write(file, store));
        } catch (IOException failed) {
            throw new InputException(
                    name, "No temporary file can be written. " + FailureMessages.describe(failed) + ".");
        }
    }

    @Override
    public Optional<Recorder> recorder(Path store, Connection connection, Duration interval) {
        return recorder(store, connection, interval, UnaryOperator.identity());
    }

    /** {@code limits} is given those that the store has, and returns those that it is to have. */
    public Optional<Recorder> recorder(
            Path store, Connection connection, Duration interval, UnaryOperator<Retention> limits) {
        try {
            Files.createDirectories(requireNonNull(store.toAbsolutePath().getParent()));
            // The system frees this lock when its process ends, however that happens.
            FileChannel lock =
                    FileChannel.open(Path.of(store + "-lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            Recorder recorder = null;
            try {
                if (lock.tryLock() != null) {
                    recorder = new ClusterSwitchingRecorder(
                            new StoreFileFamily(store),
                            lock,
                            limits,
                            (file, own) ->
                                    new RecordingWriter(file, connection.bareAddress(), interval, own, this::pushEvents));
                }
                return Optional.ofNullable(recorder);
            } catch (OverlappingFileLockException heldHere) {
                return Optional.empty();
            } finally {
                if (recorder == null) {
                    lock.close();
                }
            }
        } catch (IOException failed) {
            throw new InputException(
                    store.toString(), "This store cannot be written. " + FailureMessages.describe(failed) + ".");
        }
    }

    private List<ClusterEvent> pushEvents(List<String> sessions) {
        try {
            return journal.get().stream()
                    .filter(push -> sessions.contains(push.session()))
                    .map(push -> new ClusterEvent(
                            push.time(),
                            ClusterEvent.Kind.PUSH,
                            push.id(),
                            String.join("; ", push.changes()) + " (" + push.state() + ")"))
                    .toList();
        } catch (InputException damaged) {
            // A push or an undo reports that. The pushes are marked once the journal is mended.
            return List.of();
        }
    }
}
