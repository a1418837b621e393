package dev.berth.engine.source;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Counts and lists for messages. */
public final class Words {
    private Words() {}

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** {@code a, b and c}, or with more than {@code most} items, {@code a, b and 7 more}. */
    public static String list(Collection<?> items, int most) {
        List<String> shown =
                items.stream().limit(most).map(String::valueOf).collect(Collectors.toCollection(ArrayList::new));
        if (items.size() > most) {
            shown.add((items.size() - most) + " more");
        }
        int last = shown.size() - 1;
        return last <= 0
                ? String.join("", shown)
                : String.join(", ", shown.subList(0, last)) + " and " + shown.get(last);
    }

    public static String code(Object text) {
        return "`" + text + "`";
    }

    public static String codes(Collection<?> items, int most) {
        return list(items.stream().map(Words::code).toList(), most);
    }
}
