package dev.berth.service.project;

import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.input.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Repositories: their projects, renderers and revisions. What is refused throws {@link InputException}. */
public interface ProjectReader {
    /** The files as they are at one moment. */
    interface View {
        Project project(Path folder);

        /** Files and folders as a command line takes them; of a project, that environment or else its first. */
        DryRunInputs inputs(List<Path> paths, @Nullable String environment);

        /** The same inputs at a Git revision, without those that it lacks. */
        DryRunInputs inputsAt(String revision, List<Path> paths, @Nullable String environment);

        /** The environments of the project that these files lie in, all of which an edit of them may reach. */
        Map<String, Supplier<DryRunInputs>> environmentsAround(List<Path> files);

        /** Whether anything that was read, or looked for, has changed on disk since. */
        boolean isStale();

        /** The same files, with this text in place of one of them. */
        View withText(Path file, String text);
    }

    /** The disk with these texts laid over it. Line breaks are {@code \n}, as in the editor. */
    View view(Map<Path, String> open);

    /** The folder of the project that a path is, or is the {@code berth.yaml} of. */
    Optional<Path> folderOf(Path path);

    /** Looks through a folder for clusters and work. The proposal is empty if it holds neither. */
    ProjectProposal propose(Path folder);

    /** Throws {@link InputException} if a text is no valid {@code berth.yaml}. */
    void check(Path file, String text);

    /** The YAML, JSON, Python and template files under a folder. */
    List<Path> files(Path folder);

    /** How each file under a folder differs from Git's last commit, by absolute path; empty outside a repository. */
    Map<Path, GitMark> gitMarks(Path folder);
    /** Returns the address of a chart that a rendering lacked, if it was for want of the user's consent. It is returned once. */
    default Optional<String> takeChartSourceAwaitingConsent() {
        return Optional.empty();
    }

    /** Keeps, with the user's settings, that charts may be fetched from an address. */
    default void allowChartSource(String address) {}
}
