package dev.berth.engine.text;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what the most recently used texts were parsed to, so that a file which many environments or trial edits read is parsed
 * once. It is bounded by the texts' length, and safe on any thread.
 */
public final class ParseCache<T> {
    private record Key(String name, String text) {}

    private final Map<Key, T> parsed = new LinkedHashMap<>(16, 0.75f, true);
    private final long mostCharacters;
    private final int[] recentHashes = new int[4093];
    private long characters;

    public ParseCache(long mostCharacters) {
        this.mostCharacters = mostCharacters;
    }

    /** Returns whether a text is short enough to be kept without pushing most others out. */
    public boolean takes(SourceText source) {
        return source.text().length() <= mostCharacters / 4;
    }

    /**
     * Notes a text, and returns whether it was probably noted a short while ago. Most texts are read only once, such as
     * those of trial edits, and are not worth keeping.
     */
    public synchronized boolean isRepeated(SourceText source) {
        int hash = source.text().hashCode();
        int slot = Math.floorMod(hash, recentHashes.length);
        boolean repeated = recentHashes[slot] == hash;
        recentHashes[slot] = hash;
        return repeated;
    }

    /** Returns what the parser made of the same name and text before, or else runs it. A failure is not kept. */
    public T get(SourceText source, Function<SourceText, T> parser) {
        Key key = new Key(source.name(), source.text());
        T known = find(key);
        if (known != null) {
            return known;
        }
        T result = parser.apply(source);
        if (takes(source)) {
            keep(key, result);
        }
        return result;
    }

    private synchronized @Nullable T find(Key key) {
        return parsed.get(key);
    }

    private synchronized void keep(Key key, T result) {
        if (parsed.put(key, result) == null) {
            characters += key.text.length();
        }
        for (Iterator<Key> oldest = parsed.keySet().iterator(); characters > mostCharacters; oldest.remove()) {
            characters -= oldest.next().text.length();
        }
    }
}
