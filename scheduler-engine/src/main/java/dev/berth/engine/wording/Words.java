package dev.berth.engine.wording;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Counts and lists for messages. */
public final class Words {
    private static final int LONGEST_QUOTE = 80;

    private Words() {}

    /** User text for a message, cut short if it is long. */
    public static String quote(String text) {
        return code(text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text);
    }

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

    /** In the largest unit of which there are at least two, rounded down. */
    public static String duration(Duration time) {
        return time.toDays() >= 2
                ? count(time.toDays(), "day")
                : time.toHours() >= 2
                        ? count(time.toHours(), "hour")
                        : time.toMinutes() >= 2 ? count(time.toMinutes(), "minute") : count(time.toSeconds(), "second");
    }

    /** The same, with a short unit. */
    public static String briefly(Duration time) {
        return duration(time).replaceFirst(" (min|[dhs]).*", " $1");
    }

    /** A path without its folders. */
    public static String fileName(String path) {
        return path.replaceFirst(".*[/\\\\]", "");
    }

    /** The name itself, or with the lowest number from 2 that makes it free. */
    public static String freeName(String wanted, String beforeNumber, Predicate<String> isFree) {
        String name = wanted;
        for (int number = 2; !isFree.test(name); number++) {
            name = wanted + beforeNumber + number;
        }
        return name;
    }

    public static String code(Object text) {
        return "`" + text + "`";
    }

    public static String codes(Collection<?> items, int most) {
        return list(items.stream().map(Words::code).toList(), most);
    }
}
