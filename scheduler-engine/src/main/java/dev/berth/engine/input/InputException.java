package dev.berth.engine.input;

import dev.berth.engine.text.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Input that Berth refuses, with the place that shows why. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Location location;
    private final transient List<InputException> others = new ArrayList<>();

    private final transient @Nullable Location otherCluster;

    /** About a whole file, or an option. */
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

    /** The first cluster, if what is refused is a second one. */
    public @Nullable Location otherCluster() {
        return otherCluster;
    }

    /** This refusal, and those that were found after it. */
    public List<InputException> all() {
        return Stream.concat(Stream.of(this), others.stream()).toList();
    }

    InputException and(List<InputException> later) {
        others.clear();
        others.addAll(later);
        return this;
    }

    public Location location() {
        return location;
    }
    /** The place and the message, as compilers print them. */
    public String describe() {
        return (location.end() == 0 ? location.file() : location) + ": " + getMessage();
    }
}
