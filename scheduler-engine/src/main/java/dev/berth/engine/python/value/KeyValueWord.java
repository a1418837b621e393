package dev.berth.engine.python.value;

import dev.berth.engine.python.syntax.KeyValueWordLocation;
import org.jspecify.annotations.Nullable;

/** A word of a command line of the form {@code key=value}. Its key may be known although its value is not. */
public record KeyValueWord(String key, TracedValue value) {
    /** Returns null if the word is not known to have that form. */
    public static @Nullable KeyValueWord of(TracedValue word) {
        String text = word.text();
        if (text != null) {
            int sign = text.indexOf('=');
            return sign < 0
                    ? null
                    : new KeyValueWord(
                            text.substring(0, sign),
                            TracedValue.of(text.substring(sign + 1), word.at().after(sign + 1)));
        }
        return word.at() instanceof KeyValueWordLocation place
                ? new KeyValueWord(
                        place.key().substring(0, place.key().length() - 1),
                        word.whyUnsure().spread())
                : null;
    }
}
