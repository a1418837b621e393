package dev.berth.views.live;

import dev.berth.service.failure.FailureMessages;
import dev.berth.service.live.PushProposal;
import dev.berth.views.services.ConsoleThreads;
import dev.berth.views.state.connection.LiveConnectionModel;
import java.time.Duration;
import java.util.function.Supplier;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** A push or an undo, step by step. Each step names the state that it expects, so a double click cannot apply twice. */
final class PushFlow implements PushProposal.Progress {
    /** Where the flow stands. */
    sealed interface State {}

    /** Reading and planning. */
    record Preparing() implements State {}

    /** Waiting for the user. */
    record Reviewing(PushProposal proposal) implements State {}

    /** Changing the cluster, or waiting for the effect. */
    record Applying(String step, boolean onlyWaits) implements State {}

    /** Over, with what came of each change. */
    record Done(PushProposal.Result result) implements State {}

    /** Over before anything was changed. */
    record Failed(String why) implements State {}

    private static final Duration WAIT = Duration.ofMinutes(3);

    private final ConsoleThreads threads;
    private final LiveConnectionModel liveConnection;
    private final ObjectProperty<State> state = new SimpleObjectProperty<>(new Preparing());
    private volatile boolean keepWaiting = true;

    PushFlow(ConsoleThreads threads, LiveConnectionModel liveConnection, Supplier<PushProposal> propose) {
        this.threads = threads;
        this.liveConnection = liveConnection;
        inBackground(() -> new Reviewing(propose.get()));
    }

    ReadOnlyObjectProperty<State> state() {
        return state;
    }

    void apply(boolean forced) {
        if (state.get() instanceof Reviewing reviewing && reviewing.proposal.isAllowed(forced)) {
            state.set(new Applying("Starting", false));
            inBackground(() -> new Done(reviewing.proposal.apply(forced, WAIT, this)));
        }
    }

    @Override
    public void step(String words) {
        threads.ui().execute(() -> state.set(new Applying(words, false)));
    }

    @Override
    public void waiting(String words) {
        threads.ui().execute(() -> state.set(new Applying(words, true)));
    }

    @Override
    public boolean keepsWaiting() {
        return keepWaiting;
    }

    /** Ends the wait for the effects. What is applied stays applied. */
    void stopWaiting() {
        keepWaiting = false;
    }

    private void inBackground(Supplier<State> work) {

        threads.runInBackground(
                threads.network(),
                work,
                this::finishStep,
                failed -> finishStep(new Failed(FailureMessages.describe(failed))));
    }

    private void finishStep(State next) {
        state.set(next);
        liveConnection.journalChanges().set(liveConnection.journalChanges().get() + 1);
        liveConnection.refresh();
    }
}
