package dev.berth.app.store;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * Locates the folder for Berth's settings, journal and recordings: {@code BERTH_HOME}, or else the platform's usual
 * place.
 */
public final class DataFolderLocator {
    private DataFolderLocator() {}

    public static Path of(Map<String, String> environment) {
        return variable(environment, "BERTH_HOME").orElseGet(() -> platformDefault(environment));
    }

    /** Returns the file in which Berth logs its internal errors. */
    public static Path logFile(Map<String, String> environment) {
        return of(environment).resolve("berth.log");
    }

    private static Path platformDefault(Map<String, String> environment) {
        Path user = user(environment);
        String system = System.getProperty("os.name", "");
        if (system.startsWith("Mac")) {
            return user.resolve("Library/Application Support/Berth");
        }
        if (system.startsWith("Windows")) {
            return variable(environment, "APPDATA").orElse(user).resolve("Berth");
        }
        return variable(environment, "XDG_CONFIG_HOME")
                .orElse(user.resolve(".config"))
                .resolve("berth");
    }

    private static Optional<Path> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name))
                .filter(value -> !value.isBlank())
                .map(Path::of);
    }

    /** Returns the user's home folder. */
    public static Path user(Map<String, String> environment) {
        return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home", ".")));
    }
}
