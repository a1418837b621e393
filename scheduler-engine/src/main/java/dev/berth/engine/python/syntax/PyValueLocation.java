package dev.berth.engine.python.syntax;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.Location;
import java.util.List;

/** Where a value was written: in the program, or in the manifest that gave it. */
public interface PyValueLocation {
    Location location();

    /** Writes another value there. Throws {@link InputException} where none can be. */
    List<TextEdit> replace(Object value);

    /** Returns the same location for a value that is only derived from what is written there, and so cannot be edited. */
    default PyValueLocation fixed() {
        return new Derived(this);
    }

    /** Returns the place of the rest of a text, after its first characters. */
    default PyValueLocation after(int characters) {
        return fixed();
    }

    /** A place that can be pointed at, but not edited. */
    record Derived(PyValueLocation from) implements PyValueLocation {
        @Override
        public Location location() {
            return from.location();
        }

        @Override
        public List<TextEdit> replace(Object value) {
            throw new InputException(location(), "This value is not written anywhere.");
        }
    }
}
