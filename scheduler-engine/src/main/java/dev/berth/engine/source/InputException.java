package dev.berth.engine.source;

/** Input that Berth refuses, with the place that shows why. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Location location;

    public InputException(Location location, String message) {
        super(message);
        this.location = location;
    }

    public Location location() {
        return location;
    }
    /** The place and the message, as compilers print them. */
    public String describe() {
        return location + ": " + getMessage();
    }
}
