package dev.berth.app.live;

import dev.berth.app.store.DataFolder;
import dev.berth.app.store.LocalFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The token that Ray's own tools would use. */
public final class RayAuthToken {
    private RayAuthToken() {}

    public static Optional<String> of(Map<String, String> environment) {
        String given = environment.getOrDefault("RAY_AUTH_TOKEN", "");
        if (!given.isBlank()) {
            return Optional.of(given);
        }
        String named = environment.getOrDefault("RAY_AUTH_TOKEN_PATH", "");
        Path file = named.isBlank() ? DataFolder.user(environment).resolve(".ray/auth_token") : Path.of(named);
        // That file is there whichever cluster is meant, so Ray sends it only in token mode.
        boolean tokenMode = "token".equalsIgnoreCase(environment.get("RAY_AUTH_MODE"));
        return named.isBlank() && !(tokenMode && Files.exists(file))
                ? Optional.empty()
                : Optional.of(new LocalFiles().read(file).text());
    }
}
