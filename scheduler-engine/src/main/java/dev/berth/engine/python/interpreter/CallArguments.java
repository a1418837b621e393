package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.collect.Lists;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arguments of a call. Its keywords are open if some come from an unknown {@code *} or {@code **}. */
public record CallArguments(List<TracedValue> args, PyDict keywords, SyntaxNode at) {
    public static CallArguments of(SyntaxNode at, TracedValue... args) {
        return new CallArguments(List.of(args), new PyDict(), at);
    }

    public @Nullable TracedValue get(int position, String name) {
        return position < args.size() ? args.get(position) : keywords.get(name);
    }

    /** Unknown if it is missing. */
    public TracedValue arg(int position) {
        return position < args.size() ? args.get(position) : keywords.open != null ? keywords.open.val() : unknown();
    }

    /** All the arguments by name, given the names of those that may be positional. */
    public PyDict named(String... positional) {
        PyDict all = new PyDict();
        for (int at = 0; at < Math.min(args.size(), positional.length); at++) {
            SyntaxNode list = this.at.find("arguments");
            boolean plain = list != null && list.children().size() == args.size() + keywords.entries.size();
            all.entries.put(
                    positional[at],
                    new PyDict.Entry(
                            args.get(at),
                            list != null && plain
                                    ? list.children().get(at)
                                    : args.get(at).at()));
        }
        return all.putAll(keywords);
    }

    /** The positional arguments as text, such as the flags of an option. */
    List<String> words() {
        return Lists.map(args, each -> each.raw().toString());
    }

    public TracedValue result(Object raw) {
        return new TracedValue(raw, at);
    }

    public TracedValue unknown() {
        SyntaxNode function = at.find("function");
        return TracedValue.unknown(
                "the result of "
                        + quote((function == null ? at : function).text().replaceAll("\\s+", "")),
                at);
    }

    CallArguments after(List<TracedValue> first) {
        return new CallArguments(Stream.concat(first.stream(), args.stream()).toList(), keywords, at);
    }
}
