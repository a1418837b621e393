package dev.berth.engine.input;

/** The sizes past which input is refused, so that no file can hang or exhaust the program. */
public final class InputLimits {
    public static final int FILE_CHARACTERS = 64 << 20;
    public static final int PYTHON_CHARACTERS = 16 << 20;
    public static final int NESTING = 100;
    /** Values in one file, counting each alias as all that it stands for. */
    public static final int VALUES = 5_000_000;

    public static final int NODES = 250_000;
    /** Tasks, actors, replicas and bundles in one scenario. */
    public static final int UNITS = 5_000_000;

    public static final int BUNDLES = 100_000;
    /** Rounds of the autoscaler in one plan. A reservation from zero takes one for each slice. */
    public static final int ROUNDS = 5_000;
    /** Input errors that are told at once. */
    public static final int ERRORS = 100;
    /** Keeps an amount, in Ray's ten-thousandths, inside a long. */
    public static final double AMOUNT = 5e14;

    private InputLimits() {}
}
