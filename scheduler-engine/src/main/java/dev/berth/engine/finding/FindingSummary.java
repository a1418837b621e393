package dev.berth.engine.finding;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.wording.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * A finding as it is read at a glance. Code stands in backticks, as in a message.
 *
 * @param cause one short line
 * @param advice what to do, and what else is worth knowing
 */
public record FindingSummary(String cause, List<Fact> evidence, String advice) {
    /** A row of evidence. Neighbours may share a name. */
    public record Fact(String name, String value) {}

    private static final int MOST_OF_A_NAME = 6;

    public static FindingSummary of(String cause) {
        return new FindingSummary(cause, List.of(), "");
    }

    /** With one more row, unless its value is empty. */
    public FindingSummary fact(String name, Object value) {
        return facts(name, value.toString().isEmpty() ? List.of() : List.of(value));
    }

    /** With a row for each of the first values, and one that counts the rest. */
    public FindingSummary facts(String name, Collection<?> values) {
        List<Fact> more = new ArrayList<>(evidence);
        values.stream().limit(MOST_OF_A_NAME).forEach(value -> more.add(new Fact(name, value.toString())));
        if (values.size() > MOST_OF_A_NAME) {
            more.add(new Fact(name, "and " + (values.size() - MOST_OF_A_NAME) + " more"));
        }
        return new FindingSummary(cause, List.copyOf(more), advice);
    }

    /** With a row for each value, set as code. */
    public FindingSummary codes(String name, Collection<?> values) {
        return facts(name, Lists.map(values, Words::code));
    }

    public FindingSummary advising(String sentence) {
        return new FindingSummary(cause, evidence, (advice + " " + sentence).strip());
    }
}
