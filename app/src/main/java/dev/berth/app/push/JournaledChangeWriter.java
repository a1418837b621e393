package dev.berth.app.push;

import dev.berth.engine.input.InputException;
import dev.berth.service.failure.FailureMessages;
import dev.berth.service.live.ClusterException;
import dev.berth.service.live.PushProposal;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends an entry's changes between two writes of the journal. The first failure ends it, and is part of the result. */
final class JournaledChangeWriter {
    private final PushJournal journal;
    private PushJournal.Entry entry;
    private @Nullable String failure;

    JournaledChangeWriter(PushJournal journal, PushJournal.Entry entry) {
        this.journal = journal;
        this.entry = entry;
    }

    ClusterChange change(int at) {
        return entry.changes().get(at);
    }

    /** Once something may have changed, no failure may pass for bad input, which changes nothing. */
    <T> Optional<T> attempt(Supplier<T> step) {
        try {
            return failure == null ? Optional.of(step.get()) : Optional.empty();
        } catch (RuntimeException failed) {
            failure = FailureMessages.describe(failed);
            return Optional.empty();
        }
    }

    void send(int at, Supplier<ClusterChange> write, ClusterChange.State ifDone, ClusterChange.State ifRefused) {
        attempt(() -> {
            entry = journal.write(entry.with(at, change(at).withState(ClusterChange.State.SENT)));
            try {
                return record(at, write.get().withState(ifDone));
            } catch (ClusterException failed) {
                if (failed.isRefusal()) {
                    record(at, change(at).withState(ifRefused));
                }
                throw failed;
            }
        });
    }

    /** The result tells what happened even if the journal cannot. */
    PushJournal.Entry record(int at, ClusterChange change) {
        entry = entry.with(at, change);
        try {
            return journal.write(entry);
        } catch (InputException unwritable) {
            throw new ClusterException(change.title() + " is " + change.state().phrase
                    + ", but the journal does not say so. " + unwritable.describe());
        }
    }

    PushProposal.Result result(List<PushProposal.Line> lines) {
        return new PushProposal.Result(entry.id(), lines, failure);
    }
}
