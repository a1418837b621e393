package dev.berth.engine.format.scenario;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.origin.ScenarioFieldName;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.text.LazyLocation;
import dev.berth.engine.text.Location;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The source location of a live node or workload: its position in the YAML that a {@link LiveScenario} prints. The YAML
 * is printed and searched only on first use.
 */
record LiveItemSourceLocation(String file, Supplier<Origin> printed) implements Origin {
    @Override
    public Location location() {
        return printed.get().location();
    }

    @Override
    public String key() {
        return printed.get().key();
    }

    @Override
    public @Nullable Origin parent() {
        return printed.get().parent();
    }

    @Override
    public boolean covers(String name, int offset) {
        return file.equals(name) && printed.get().covers(name, offset);
    }

    @Override
    public Optional<Origin> field(ScenarioFieldName field, String... entry) {
        return printed.get().field(field, entry);
    }

    @Override
    public String keyOf(ScenarioFieldName field) {
        return printed.get().keyOf(field);
    }

    @Override
    public List<TextEdit> edits(SourceChange change) {
        throw refuse(
                "This was read from the live cluster, not from a file. Change the code or manifest that made it, and deploy that again.");
    }

    @Override
    public LazyLocation lazyLocation() {
        return LazyLocation.deferred(file, this::location);
    }

    @Override
    public Origin bestOrigin(ScenarioFieldName... fields) {
        return new LiveItemSourceLocation(file, () -> printed.get().bestOrigin(fields));
    }

    @Override
    public Origin entryOrBest(ScenarioFieldName field, String entry, ScenarioFieldName... others) {
        return new LiveItemSourceLocation(file, () -> printed.get().entryOrBest(field, entry, others));
    }
}
