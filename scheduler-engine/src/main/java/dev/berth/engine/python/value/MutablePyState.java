package dev.berth.engine.python.value;

import org.jspecify.annotations.Nullable;

/** State that a program can change. It records when and where it was created, so that a change which may not happen can be told from one that does. */
public abstract class MutablePyState {
    /**
     * When and where something was created.
     *
     * @param moment rises each time the interpreter enters a branch that may not be taken
     * @param process numbers the driver and each task or actor, which do not share memory
     */
    public record Birth(long moment, int process) {
        /** For state that Berth builds for itself, and that the program cannot reach. */
        public static final Birth OUTSIDE_THE_PROGRAM = new Birth(Long.MAX_VALUE, -1);
    }

    public final Birth birth;

    /** If set, the content is not known exactly, and this says why. What is listed is then only what it may hold. */
    public @Nullable PyUnknown open;

    protected MutablePyState(Birth birth) {
        this.birth = birth;
    }
}
