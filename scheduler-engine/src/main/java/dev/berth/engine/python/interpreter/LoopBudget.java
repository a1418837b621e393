package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.syntax.ValuePlace;
import dev.berth.engine.python.value.PyUnknown;

/** Decides when a loop has been followed for long enough. A loop that keeps asking for work is followed much further than one that only computes. */
public final class LoopBudget {
    private static final long STEPS_IN_ALL = 2_000_000;
    private static final long STEPS_SINCE_LAST_REQUEST = 40_000;

    private final Interpreter run;
    private final long began;
    private long lastRequestAt;
    private long requests;

    public LoopBudget(Interpreter run) {
        this.run = run;
        began = run.steps();
        lastRequestAt = began;
        requests = run.host.requests();
    }

    public static PyUnknown tooLong(ValuePlace at) {
        return new PyUnknown("a loop that is too long to follow", at);
    }

    public boolean isSpent() {
        if (run.host.requests() != requests) {
            requests = run.host.requests();
            lastRequestAt = run.steps();
        }
        return run.steps() - lastRequestAt > STEPS_SINCE_LAST_REQUEST || run.steps() - began > STEPS_IN_ALL;
    }
}
