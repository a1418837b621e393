package dev.berth.views.project;

import dev.berth.service.live.ConnectionSettings;
import java.nio.file.Path;
import org.kordamp.ikonli.feather.Feather;

/** A row of the Project tree. It holds only what identifies the row, so that it stays equal while marks and verdicts change. */
sealed interface ProjectRow {
    /** A heading that groups other rows. */
    record Heading(String title, Feather icon) implements ProjectRow {}

    /** An environment, or one of its alternatives, which is shown under its short name. */
    record Environment(String name, String title) implements ProjectRow {}

    /** The way to the chosen environment's live cluster. */
    record Connect(ConnectionSettings live) implements ProjectRow {}

    /** A folder. Its title has several steps if the folders between hold nothing else. */
    record Folder(Path path, String title) implements ProjectRow {}

    /** A file on disk, or one that was deleted since the last commit. */
    record File(Path path) implements ProjectRow {}

    /** What Helm or kustomize printed. */
    record Rendered(String name) implements ProjectRow {}
}
