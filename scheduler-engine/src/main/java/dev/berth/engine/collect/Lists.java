package dev.berth.engine.collect;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;

/** Shorthands for the most common stream pipelines: map to a list, filter to a list, and find the first match. */
public final class Lists {
    private Lists() {}

    public static <T, R> List<R> map(Iterable<T> items, Function<? super T, ? extends R> mapper) {
        return StreamSupport.stream(items.spliterator(), false).<R>map(mapper).toList();
    }

    public static <T> List<T> filter(Collection<T> items, Predicate<? super T> wanted) {
        return items.stream().filter(wanted).toList();
    }

    public static <T> Optional<T> first(Collection<T> items, Predicate<? super T> wanted) {
        return items.stream().filter(wanted).findFirst();
    }
}
