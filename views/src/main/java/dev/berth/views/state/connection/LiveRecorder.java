package dev.berth.views.state.connection;

import dev.berth.service.failure.FailureMessages;
import dev.berth.service.live.Connection;
import dev.berth.service.live.Snapshot;
import dev.berth.service.recording.RecordingStore;
import dev.berth.service.recording.RecordingStores;
import dev.berth.views.services.ConsoleServices;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.state.recording.TimelineModel;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Records the cluster that the console is connected to, unless another process does. It works on the thread for files. */
final class LiveRecorder {
    final RecordingStore history;

    private final RecordingStores histories;
    private final Connection connection;
    private final ConsoleThreads threads;
    private final TimelineModel past;
    private RecordingStores.@Nullable Recorder recorder;
    private Instant due = Instant.MIN;

    LiveRecorder(ConsoleServices outside, Connection connection, TimelineModel past) {
        this.connection = connection;
        this.past = past;
        threads = outside.threads();
        histories = outside.clusters().histories();
        history = histories.openLatest(histories.storeOf(connection));
    }

    void add(Snapshot reading) {
        write(() -> {
            if (!reading.taken().isBefore(due)) {
                due = reading.taken().plus(RecordingStores.USUAL_INTERVAL);
                if (recorder == null) {
                    recorder = histories
                            .recorder(histories.storeOf(connection), connection, RecordingStores.USUAL_INTERVAL)
                            .orElse(null);
                }
                Optional.ofNullable(recorder).ifPresent(own -> own.add(reading));
                threads.ui().execute(() -> {
                    past.trouble().set("");
                    past.grown(history);
                });
            }
        });
    }

    void miss(String why) {
        write(() -> Optional.ofNullable(recorder).ifPresent(own -> own.miss(why)));
    }

    void close() {
        write(() -> Optional.ofNullable(recorder).ifPresent(RecordingStores.Recorder::close));
    }

    private void write(Runnable work) {
        threads.files().execute(() -> {
            try {
                work.run();
            } catch (RuntimeException failed) {
                threads.ui().execute(() -> past.trouble().set("Not recording. " + FailureMessages.describe(failed)));
            }
        });
    }
}
