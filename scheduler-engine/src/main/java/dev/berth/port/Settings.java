package dev.berth.port;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;

/**
 * What the console remembers between starts.
 *
 * @param layout the window's size and the dividers' positions, by name
 * @param hidden the tool windows that are collapsed
 */
public record Settings(
        boolean dark,
        Map<String, Double> layout,
        List<String> hidden,
        List<String> openFiles,
        List<String> recentFiles,
        List<Connection> connections) {
    public static final Settings DEFAULT = new Settings(true, Map.of(), List.of(), List.of(), List.of(), List.of());

    public Settings {
        layout = Map.copyOf(requireNonNullElse(layout, Map.of()));
        hidden = List.copyOf(requireNonNullElse(hidden, List.of()));
        openFiles = List.copyOf(requireNonNullElse(openFiles, List.of()));
        recentFiles = List.copyOf(requireNonNullElse(recentFiles, List.of()));
        connections = List.copyOf(requireNonNullElse(connections, List.of()));
    }
}
