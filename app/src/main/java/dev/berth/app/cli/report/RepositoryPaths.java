package dev.berth.app.cli.report;

import dev.berth.app.store.LocalFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;

/** Files as Git and code scanning name them: relative, with forward slashes. */
final class RepositoryPaths {
    private RepositoryPaths() {}

    /** From the root of the file's repository, else from the working folder; empty for a file under neither. */
    static Optional<String> fromRoot(Path file) {
        return LocalFiles.repositoryOf(file).flatMap(root -> under(root, file)).or(() -> under(Path.of(""), file));
    }

    /** What a patch calls it. The first step is one that {@code git apply} drops and {@code patch -p0} follows. */
    static String inPatch(Path file) {
        return under(Path.of(""), file)
                .or(() -> fromRoot(file))
                .map(name -> "./" + name)
                .orElse(file.toString());
    }

    private static Optional<String> under(Path folder, Path file) {
        Path base = folder.toAbsolutePath().normalize();
        return Optional.of(file.toAbsolutePath().normalize())
                .filter(path -> path.startsWith(base))
                .map(path -> base.relativize(path).toString().replace(File.separatorChar, '/'));
    }
}
