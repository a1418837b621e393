package dev.berth.service;

import dev.berth.engine.text.SourceText;
import java.nio.file.Path;

/** One thing that the user named or opened. */
public sealed interface InputSource {
    /** A file, folder, chart, overlay or project, to be read from the disk. */
    record OnDisk(Path path) implements InputSource {}

    /** A file that is open in an editor. Its text may differ from what is saved. */
    record OpenFile(Path path, SourceText text) implements InputSource {}

    /** A text that is no file, such as standard input or a new tab. */
    record Unsaved(SourceText text) implements InputSource {}

    /** An open file that is no input itself. A program that reads it gets this text, in place of what is on disk. */
    record ReadByProgram(Path path, SourceText text) implements InputSource {}
}
