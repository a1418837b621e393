package dev.berth.engine.input;

import dev.berth.engine.text.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Thrown for input that Berth refuses. It carries the location of the error, and any further errors found in the same
 * pass.
 */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Location location;
    private final transient List<InputException> furtherErrors = new ArrayList<>();

    private final transient @Nullable Location otherCluster;

    /** Creates an error about a whole file or a command-line option, which {@code subject} names. */
    public InputException(String subject, String message) {
        this(Location.startOf(subject), message);
    }

    public InputException(Location location, String message) {
        this(location, message, null);
    }

    public InputException(Location location, String message, @Nullable Location otherCluster) {
        super(message);
        this.location = location;
        this.otherCluster = otherCluster;
    }

    /** If the error is that the inputs define two clusters, returns the location of the first; otherwise null. */
    public @Nullable Location otherCluster() {
        return otherCluster;
    }

    /** Returns this error followed by the further errors that were collected with it. */
    public List<InputException> all() {
        return Stream.concat(Stream.of(this), furtherErrors.stream()).toList();
    }

    InputException withFurtherErrors(List<InputException> later) {
        furtherErrors.clear();
        furtherErrors.addAll(later);
        return this;
    }

    public Location location() {
        return location;
    }
    /** Formats the error as compilers do: {@code file:line:column: message}. */
    public String describe() {
        return (location.end() == 0 ? location.file() : location) + ": " + getMessage();
    }
}
