package dev.berth.engine.origin;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.Location;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where something was written. This is all that the model and the rules know of a format. */
public interface Origin {
    Location location();

    /** The key that this stands under, as it was typed; empty if it has none. */
    String key();

    @Nullable
    Origin parent();

    boolean covers(String file, int offset);

    /** Where a field was written, or with {@code entry} one of its entries. */
    Optional<Origin> field(Field field, String... entry);

    /** The number that was written for a field, if one was. */
    default Optional<Long> wholeNumber(Field field) {
        return Optional.empty();
    }

    /** What this file calls a field. */
    String spelling(Field field);

    /** The edits of the text that make a change here. Throws {@link InputException} where the text cannot take it. */
    List<TextEdit> edits(SourceChange change);

    /** The first of these fields that was written; else the line that stands for the whole. */
    default Origin place(Field... fields) {
        return Stream.of(fields)
                .flatMap(each -> field(each).stream())
                .findFirst()
                .or(() -> field(Field.NAME))
                .orElse(this);
    }

    default InputException refuse(String message) {
        return new InputException(location(), message);
    }
}
