package dev.berth.views.state.documents;

import dev.berth.engine.input.FileType;
import dev.berth.engine.text.SourceText;
import dev.berth.service.files.UserFiles;
import java.nio.file.Path;
import javafx.beans.Observable;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** A text that is open. Line breaks are {@code \n} here, and go back to the file's own when it is saved. */
public final class Document {
    private final StringProperty name = new SimpleStringProperty();
    private final StringProperty text = new SimpleStringProperty("");
    private final BooleanProperty dirty = new SimpleBooleanProperty();
    private final BooleanProperty changedOnDisk = new SimpleBooleanProperty();
    private final boolean readOnly;
    private @Nullable Path path;
    private UserFiles.Content stored = UserFiles.Content.of("");
    private String storedText = "";

    Document(String name, @Nullable Path path, UserFiles.Content content, boolean readOnly) {
        this.name.set(name);
        this.path = path;
        this.readOnly = readOnly;
        text.addListener((Observable changed) -> dirty.set(!text.get().equals(storedText)));
        load(content);
    }

    /** What findings call it: its path, if it has one. */
    public String id() {
        return path == null ? name.get() : path.toString();
    }

    public ReadOnlyStringProperty name() {
        return name;
    }

    public StringProperty text() {
        return text;
    }

    public ReadOnlyBooleanProperty dirty() {
        return dirty;
    }

    /** The file has changed, or gone, under unsaved edits. */
    public ReadOnlyBooleanProperty changedOnDisk() {
        return changedOnDisk;
    }

    /** A live cluster's text, which is shown and is no input. */
    public boolean isReadOnly() {
        return readOnly;
    }

    public boolean isPython() {
        return FileType.PYTHON.matches(name.get());
    }

    public @Nullable Path path() {
        return path;
    }

    public SourceText source() {
        return new SourceText(id(), text.get());
    }

    UserFiles.Content stored() {
        return stored;
    }

    UserFiles.Content content() {
        return stored.with(stored.text().contains("\r\n") ? text.get().replace("\n", "\r\n") : text.get());
    }

    void load(UserFiles.Content content) {
        rebase(content);
        text.set(storedText);
    }

    /** Takes {@code content} as what the file holds, and keeps the edits. */
    void rebase(UserFiles.Content content) {
        stored = content;
        storedText = content.text().replace("\r\n", "\n").replace('\r', '\n');
        dirty.set(!text.get().equals(storedText));
        changedOnDisk.set(false);
    }

    void savedAs(Path file, UserFiles.Content content) {
        path = file;
        rebase(content);
        name.set(file.getFileName().toString());
    }

    void markChangedOnDisk() {
        changedOnDisk.set(true);
    }
}
