package dev.berth.views.builder;

import dev.berth.engine.format.kind.Key;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.source.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A list of mappings whose order matters: fallbacks. */
final class Sections extends Entry {
    final List<Section> items = new ArrayList<>();
    private final boolean oneForAll;

    Sections(Key key, @Nullable Object value, boolean oneForAll) {
        super(key);
        this.oneForAll = oneForAll;
        list(value).forEach(item -> items.add(new Section(key, key.parts(), item, oneForAll)));
    }

    Section add() {
        // A fallback that says nothing is refused; one with an empty selector takes any node.
        Fields start = new Fields();
        key.parts().stream().filter(Key::required).forEach(part -> start.put(part.name(), Map.of()));
        Section item = new Section(key, key.parts(), start.map(), oneForAll);
        item.add(item.entries.get(0));
        items.add(item);
        return item;
    }

    @Override
    Stream<Entry> all() {
        return Stream.concat(Stream.of(this), items.stream().flatMap(Section::all));
    }

    @Override
    Map<String, Object> values() {
        return unlessEmpty(Lists.filter(Lists.map(items, Section::mapping), mapping -> !mapping.isEmpty()));
    }
}
