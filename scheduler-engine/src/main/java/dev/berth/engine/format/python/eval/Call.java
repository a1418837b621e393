package dev.berth.engine.format.python.eval;

import static dev.berth.engine.source.Words.quote;

import dev.berth.engine.source.Lists;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arguments of a call. Its keywords are open if some come from an unknown {@code *} or {@code **}. */
public record Call(List<Val> args, Dict keywords, Node at) {
    public static Call of(Node at, Val... args) {
        return new Call(List.of(args), new Dict(), at);
    }

    public @Nullable Val get(int position, String name) {
        return position < args.size() ? args.get(position) : keywords.get(name);
    }

    /** Unknown if it is missing. */
    public Val arg(int position) {
        return position < args.size() ? args.get(position) : keywords.open != null ? keywords.open.val() : unknown();
    }

    /** All the arguments by name, given the names of those that may be positional. */
    public Dict named(String... positional) {
        Dict all = new Dict();
        for (int at = 0; at < Math.min(args.size(), positional.length); at++) {
            Node list = this.at.find("arguments");
            boolean plain = list != null && list.children().size() == args.size() + keywords.entries.size();
            all.entries.put(
                    positional[at],
                    new Dict.Entry(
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

    public Val result(Object raw) {
        return new Val(raw, at);
    }

    public Val unknown() {
        Node function = at.find("function");
        return Val.unknown(
                "the result of "
                        + quote((function == null ? at : function).text().replaceAll("\\s+", "")),
                at);
    }

    Call after(List<Val> first) {
        return new Call(Stream.concat(first.stream(), args.stream()).toList(), keywords, at);
    }
}
