package dev.berth.engine.python.interpreter;

import dev.berth.engine.python.syntax.ParsedScript;
import java.util.Optional;

/** Finds a program's own modules. */
public interface ModuleFinder {
    /** Returns the module at a path such as {@code a/b.py}, relative to any folder on the module search path. */
    Optional<ParsedScript> find(String path);

    /** Returns what the module's {@code __file__} is taken to be. */
    String absolutePathOf(ParsedScript script);
}
