package dev.berth.engine.format.render;

import dev.berth.engine.source.SourceText;
import java.util.Map;

/** A chart with its values, or an overlay. The program that renders it runs outside the engine. */
@FunctionalInterface
public interface Renderer {
    /** Renders with these texts in place of the files of their names. Throws {@link InputException} in the program's words. */
    Rendering render(Map<String, SourceText> edited);
}
