package dev.berth.engine.python;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the user says of the programs, beside the files.
 *
 * @param folders where scripts and modules are looked up, before the default places
 * @param entrypoints commands to plan
 * @param environment variables over those of the manifest
 */
public record ProgramOptions(List<String> folders, List<String> entrypoints, Map<String, String> environment) {
    public static final ProgramOptions NONE = new ProgramOptions(List.of(), List.of(), Map.of());

    public ProgramOptions withEntrypoints(List<String> others) {
        return new ProgramOptions(folders, others, environment);
    }

    /** Returns these options laid over a project's: these folders are searched first, and these entrypoints run last. */
    public ProgramOptions over(ProgramOptions project) {
        if (equals(NONE)) {
            return project;
        }
        return new ProgramOptions(
                Stream.concat(folders.stream(), project.folders.stream()).toList(),
                Stream.concat(project.entrypoints.stream(), entrypoints.stream())
                        .distinct()
                        .toList(),
                environment);
    }
}
