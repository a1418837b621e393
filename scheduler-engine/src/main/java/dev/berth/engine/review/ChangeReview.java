package dev.berth.engine.review;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.PlanComparison;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The edits between the two sides of a comparison.
 *
 * @param causes those that matter, the harmful ones first
 * @param files the text of every file that differs and that either side reads
 */
public record ChangeReview(List<Cause> causes, List<ChangedFile> files) {
    public static final ChangeReview NONE = new ChangeReview(List.of(), List.of());

    /**
     * The project file, which says what a dry run reads and so is not among its sources.
     *
     * @param reader reads the later side with another text in place of the project file
     */
    public record ProjectFile(ChangedFile file, Function<SourceText, DryRun> reader) {}

    /** Finds the causes of a comparison's differences. */
    public static ChangeReview of(
            DryRun before, DryRun after, PlanComparison comparison, @Nullable ProjectFile project) {
        List<ChangedFile> files = new ArrayList<>(ChangedFile.between(before, after));
        if (project != null && !project.file.hunks().isEmpty()) {
            files.add(project.file);
        }
        return new ChangeReview(new CauseSearch(before, after, comparison, files, project).causes(), files);
    }
}
