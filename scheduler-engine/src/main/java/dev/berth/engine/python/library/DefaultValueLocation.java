package dev.berth.engine.python.library;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.text.Location;
import java.util.List;

/** The place of a library's default value: the call that left the argument out. A finding prefers any value that the user wrote. */
record DefaultValueLocation(SyntaxNode call) implements PyValueLocation {
    @Override
    public Location location() {
        return call.location();
    }

    @Override
    public List<TextEdit> replace(Object value) {
        return call.fixed().replace(value);
    }
}
