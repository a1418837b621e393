package dev.berth.app.store;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The platform's usual folder for Berth's data. */
public final class DataFolder {
    private DataFolder() {}

    public static Path of(Map<String, String> environment) {
        Function<String, Optional<Path>> variable = name -> Optional.ofNullable(environment.get(name))
                .filter(value -> !value.isBlank())
                .map(Path::of);
        Path user = user(environment);
        String system = System.getProperty("os.name", "");
        return variable.apply("BERTH_HOME")
                .orElseGet(() -> system.startsWith("Mac")
                        ? user.resolve("Library/Application Support/Berth")
                        : system.startsWith("Windows")
                                ? variable.apply("APPDATA").orElse(user).resolve("Berth")
                                : variable.apply("XDG_CONFIG_HOME")
                                        .orElse(user.resolve(".config"))
                                        .resolve("berth"));
    }

    public static Path user(Map<String, String> environment) {
        return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home", ".")));
    }
}
