package dev.berth.views.shell;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.input.FileType;
import dev.berth.views.services.FilePicker;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.stage.DirectoryChooser;
import javafx.stage.FileChooser;
import javafx.stage.Window;

/** Shows the operating system's file dialogs, each starting in the folder that was last used. */
public final class NativeFilePicker implements FilePicker {
    private final Window owner;
    private File folder = new File("").getAbsoluteFile();

    public NativeFilePicker(Window owner) {
        this.owner = owner;
    }

    @Override
    public List<Path> open() {
        FileChooser chooser = chooser("Open");
        chooser.getExtensionFilters()
                .addAll(
                        new FileChooser.ExtensionFilter("YAML, JSON, Python, CSV and recordings", patterns()),
                        new FileChooser.ExtensionFilter("All files", "*"));
        return requireNonNullElse(chooser.showOpenMultipleDialog(owner), List.<File>of()).stream()
                .map(this::chosen)
                .toList();
    }

    @Override
    public Optional<Path> folder() {
        DirectoryChooser chooser = new DirectoryChooser();
        chooser.setTitle("Open Folder");
        chooser.setInitialDirectory(folder.isDirectory() ? folder : null);
        return Optional.ofNullable(chooser.showDialog(owner)).map(this::chosen);
    }

    @Override
    public Optional<Path> save(String suggestedName) {
        FileChooser chooser = chooser("Save");
        chooser.setInitialFileName(suggestedName);
        return Optional.ofNullable(chooser.showSaveDialog(owner)).map(this::chosen);
    }

    private FileChooser chooser(String title) {
        FileChooser chooser = new FileChooser();
        chooser.setTitle(title);
        chooser.setInitialDirectory(folder.isDirectory() ? folder : null);
        return chooser;
    }

    private Path chosen(File file) {
        folder = requireNonNullElse(file.getParentFile(), folder);
        return file.toPath();
    }

    private static List<String> patterns() {
        Stream<String> inputs = Arrays.stream(FileType.values()).flatMap(type -> type.extensions().stream());
        return Stream.concat(inputs, Stream.of("sh", "md", "db"))
                .map(extension -> "*." + extension)
                .toList();
    }
}
