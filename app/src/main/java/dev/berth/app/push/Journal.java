package dev.berth.app.push;

import static dev.berth.engine.source.Words.quote;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.berth.app.store.VersionedFile;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.port.Clusters;
import dev.berth.port.Connection;
import dev.berth.port.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;

/** One file for each push, rewritten before and after every step, so that it is true after a crash too. */
public final class Journal {
    /** A push; {@code session} identifies the run of the cluster that it went to. */
    record Entry(String id, String time, Connection connection, String session, List<Change> changes) {
        Entry {
            requireNonNull(id);
            requireNonNull(connection);
            requireNonNull(session);
            changes = List.copyOf(changes);
            time = Instant.parse(time).toString();
        }

        Entry with(int position, Change changed) {
            List<Change> all = new ArrayList<>(changes);
            all.set(position, changed);
            return new Entry(id, time, connection, session, all);
        }

        Clusters.PastPush summary() {
            List<Change.State> states =
                    changes.stream().map(Change::state).distinct().toList();
            return new Clusters.PastPush(
                    id,
                    Instant.parse(time),
                    connection,
                    changes.stream()
                            .map(change ->
                                    change.title() + (states.size() > 1 ? " (" + change.state().phrase + ")" : ""))
                            .toList(),
                    states.size() == 1
                            ? states.get(0).phrase
                            : states.stream().anyMatch(Change.State::mayBeInEffect) ? "partly applied" : "undone",
                    states.stream().anyMatch(Change.State::mayBeInEffect));
        }
    }

    private final Path folder;

    public Journal(Path home) {
        folder = home.resolve("pushes");
    }

    static String newId(Instant now) {
        return DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss")
                        .withZone(ZoneOffset.UTC)
                        .format(now) + "-" + UUID.randomUUID().toString().substring(0, 4);
    }

    /** The newest first. A damaged entry is an error: passing over it would make undo take back the wrong push. */
    List<Entry> entries() {
        return files().stream()
                .map(file -> {
                    try {
                        return file.read(Entry.class);
                    } catch (IOException damaged) {
                        throw new InputException(
                                Location.startOf(file.path().toString()),
                                "This journal entry cannot be read"
                                        + (damaged instanceof JsonProcessingException
                                                ? ""
                                                : ": " + Failures.describe(damaged))
                                        + ". Move it out of the folder to go on.");
                    }
                })
                .sorted(Comparator.comparing((Entry entry) -> Instant.parse(entry.time))
                        .reversed())
                .toList();
    }

    private List<VersionedFile> files() {
        try {
            return VersionedFile.in(folder);
        } catch (IOException unreadable) {
            throw new InputException(
                    Location.startOf(folder.toString()),
                    "The journal cannot be read, so what is in effect is unknown. " + Failures.describe(unreadable)
                            + ".");
        }
    }

    Entry find(String id) {
        return entries().stream()
                .filter(entry -> entry.id.equals(id))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        Location.startOf(folder.toString()), "There is no push " + quote(id) + " in the journal."));
    }

    Entry write(Entry entry) {
        try {
            new VersionedFile(folder.resolve(entry.id + ".json"))
                    .write(new Entry(
                            entry.id,
                            entry.time,
                            entry.connection,
                            entry.session,
                            entry.changes.stream().map(Change::forJournal).toList()));
            return entry;
        } catch (IOException failed) {
            throw new InputException(
                    Location.startOf(folder.toString()),
                    "The journal cannot be written, so Berth goes no further. " + Failures.describe(failed) + ".");
        }
    }
}
