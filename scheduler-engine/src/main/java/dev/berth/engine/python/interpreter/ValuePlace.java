package dev.berth.engine.python.interpreter;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.Location;
import java.util.List;

/** Where a value was written: in the program, or in the manifest that gave it. */
public interface ValuePlace {
    Location location();

    /** Writes another value there. Throws {@link InputException} where none can be. */
    List<TextEdit> replace(Object value);

    /** The same place, for a value that only follows from what is written there. */
    default ValuePlace fixed() {
        return new Derived(this);
    }

    /** The place of what follows the first characters of a text. */
    default ValuePlace after(int characters) {
        return fixed();
    }

    /** See {@link #fixed}. */
    record Derived(ValuePlace from) implements ValuePlace {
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
