package dev.berth.app.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeTrackingDiskTreeTest {
    @Test
    void aFileThatWasLookedForInAMissingFolderIsNoticedOnceItIsMade(@TempDir Path folder) throws IOException {
        ChangeTrackingDiskTree tree = new ChangeTrackingDiskTree(null);
        Path module = folder.resolve("kit/part/__init__.py");
        assertThat(tree.existsAsFile(module)).isFalse();
        Files.writeString(folder.resolve("unrelated.txt"), "");
        assertThat(tree.isStale()).isFalse();

        Files.createDirectories(module.getParent());
        Files.writeString(module, "");
        assertThat(tree.isStale()).isTrue();
    }
}
