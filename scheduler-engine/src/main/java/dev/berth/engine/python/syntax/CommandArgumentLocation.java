package dev.berth.engine.python.syntax;

import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.text.Location;
import java.util.List;

/**
 * The place of a command's word such as {@code nodes=$N}, whose value after the {@code =} comes from somewhere else.
 *
 * @param key the text up to and including the {@code =}, which is known even where the value is not
 */
public record CommandArgumentLocation(PyValueLocation word, String key, PyValueLocation value)
        implements PyValueLocation {
    @Override
    public Location location() {
        return word.location();
    }

    @Override
    public List<TextEdit> replace(Object replacement) {
        return word.fixed().replace(replacement);
    }

    @Override
    public PyValueLocation after(int characters) {
        return characters == key.length() ? value : fixed();
    }
}
