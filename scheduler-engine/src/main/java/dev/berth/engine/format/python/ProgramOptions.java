package dev.berth.engine.format.python;

import java.util.List;
import java.util.Map;

/**
 * What the user says of the programs, beside the files.
 *
 * @param folders where scripts and modules are looked up, in place of the default
 * @param entrypoints commands to plan
 * @param environment variables over those of the manifest
 */
public record ProgramOptions(List<String> folders, List<String> entrypoints, Map<String, String> environment) {
    public static final ProgramOptions NONE = new ProgramOptions(List.of(), List.of(), Map.of());
}
