package dev.berth.views.widget;

import dev.berth.views.state.documents.FileExporter;
import dev.berth.views.state.selection.Selection;
import java.util.function.Consumer;

/**
 * The models that every {@link DataTable} uses.
 *
 * @param notice shows a message in the status bar
 */
public record DataTableDependencies(Selection selection, FileExporter exporter, Consumer<String> notice) {}
