package dev.berth.engine.fix;

import dev.berth.engine.explain.Analysis;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.source.TextEdit;
import java.util.List;

/** The texts that fixes are tried on. */
public interface Subject {
    List<SourceText> sources();

    Plan plan(WhatIf whatIf);

    Analysis analyse(Plan plan);

    /** The same edits in files that the user keeps; none if one of them has no such file, as in a live manifest. */
    List<TextEdit> inKeptFiles(List<TextEdit> edits);

    /** Whether it can be read again on two threads at once. */
    boolean readsSideBySide();

    /** Reads again, with these texts in place of those of their names. */
    Subject with(List<SourceText> edited);
}
