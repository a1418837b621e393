package dev.berth.engine.format.unfilled;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.text.Placeholder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies a document, and lets a policy say what is read in place of each value that a template leaves open. */
final class StandInWriter {
    /** Stands in a path for a key with a placeholder, and for the entries that a placeholder may add. */
    static final String ANY_KEY = "?";

    /**
     * A place that a template leaves open.
     *
     * @param path the keys and list positions that lead to it, joined by spaces
     * @param value the scalar; or the collection, for entries that may be added
     */
    record Site(String path, DocumentValue value, Placeholder placeholder) {
        boolean is(String pattern) {
            return path.matches(pattern);
        }

        /** Returns the path's last key. */
        String key() {
            return path.substring(path.lastIndexOf(' ') + 1);
        }
    }

    /** Says what to read at a site: its own value, a stand-in, or null for nothing. */
    @FunctionalInterface
    interface Policy {
        @Nullable
        DocumentValue replace(Site site);
    }

    private final Policy policy;
    private final String skipped;

    private StandInWriter(Policy policy, String skipped) {
        this.policy = policy;
        this.skipped = skipped;
    }

    /**
     * Returns the mapping itself if nothing in it is replaced.
     *
     * @param skipped matches the keys of {@code mapping} that the caller deals with itself
     */
    static DocumentValue rewrite(DocumentValue mapping, String skipped, Policy policy) {
        return mapping.isMapping() ? new StandInWriter(policy, skipped).children(mapping, "", null) : mapping;
    }

    /** Returns a copy of a mapping in which one entry has another value. */
    static DocumentValue replacing(DocumentValue mapping, DocumentValue entry, DocumentValue other) {
        return entry.equals(other)
                ? mapping
                : mapping.withChildren(Lists.map(mapping.entries(), each -> each.equals(entry) ? other : each));
    }

    /** Returns a list or mapping with these children, or the very same one if they are its own. */
    static DocumentValue withChildren(DocumentValue collection, List<DocumentValue> children) {
        return children.equals(childrenOf(collection)) ? collection : collection.withChildren(children);
    }

    private static List<DocumentValue> childrenOf(DocumentValue collection) {
        return collection.isList() ? collection.items() : collection.entries();
    }

    private DocumentValue children(DocumentValue collection, String prefix, @Nullable Placeholder undecided) {
        Placeholder more = collection.unfilled();
        if (more != null) {
            policy.replace(new Site(prefix + ANY_KEY, collection, more));
        }
        List<DocumentValue> kept = new ArrayList<>();
        int position = 0;
        for (DocumentValue child : childrenOf(collection)) {
            String path = prefix
                    + (collection.isList()
                            ? String.valueOf(position++)
                            : child.key().replace(' ', '_'));
            Placeholder inKey = child.unfilledKey();
            DocumentValue replacement = inKey != null
                    ? policy.replace(new Site(prefix + ANY_KEY, child, inKey))
                    : value(child, path, child.undecided() == null ? undecided : child.undecided());
            if (replacement != null) {
                kept.add(replacement);
            }
        }
        return withChildren(collection, kept);
    }

    private @Nullable DocumentValue value(DocumentValue value, String path, @Nullable Placeholder undecided) {
        if (path.indexOf(' ') < 0 && path.matches(skipped)) {
            return value;
        }
        if (!value.isScalar()) {
            return children(value, path + " ", undecided);
        }
        Placeholder cause = value.unfilled() == null ? undecided : value.unfilled();
        return cause == null ? value : policy.replace(new Site(path, value, cause));
    }
}
