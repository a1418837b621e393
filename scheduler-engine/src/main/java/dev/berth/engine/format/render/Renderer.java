package dev.berth.engine.format.render;

import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.util.function.UnaryOperator;

/** A chart with its values, or an overlay. The program that renders it runs outside the engine. */
public interface Renderer {
    /**
     * Throws {@link InputException} in the program's words.
     *
     * @param latest gives each file with the edits that are not saved yet
     */
    RenderedManifest render(UnaryOperator<SourceText> latest);

    /** Whether a file, by its {@link FileResolver#identity}, may go into the rendering. This runs no program. */
    boolean mayUse(String file);
}
