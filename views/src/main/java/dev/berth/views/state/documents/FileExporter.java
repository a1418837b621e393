package dev.berth.views.state.documents;

import dev.berth.views.services.FilePicker;
import java.util.function.Supplier;

/** Writes an exported picture or table to a file that the user chooses. */
public record FileExporter(FilePicker picker, UnsavedChangesGuard unsavedChanges) {
    /** Asks for a file and writes the content to it. The content is not computed if the user cancels. */
    public void export(String suggestedName, Supplier<byte[]> content) {
        picker.save(suggestedName).ifPresent(path -> unsavedChanges.export(path, content.get()));
    }
}
