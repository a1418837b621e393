package dev.berth.engine.capacity;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.fix.Fix;
import dev.berth.engine.source.InputException;
import java.util.Optional;

/** A remedy as edits of the user's files, and those files read again. */
record Edited(Fix fix, DryRun run) {
    /** Empty where the files cannot take it. */
    static Optional<Edited> of(DryRun run, Remedy remedy) {
        try {
            Fix fix = new Fix(remedy.title(), run.inKeptFiles(remedy.edits()));
            return fix.edits().isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Edited(fix, run.with(fix.applyTo(run.sources()))));
        } catch (InputException unfit) {
            return Optional.empty();
        }
    }
}
