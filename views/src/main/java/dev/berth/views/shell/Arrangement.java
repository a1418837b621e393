package dev.berth.views.shell;

import static java.util.stream.Collectors.toMap;
import dev.berth.engine.source.Lists;
import dev.berth.port.Settings;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One perspective with the user's changes. Tools go by name, so that a stored one outlasts the coming and going of others. */
final class Arrangement {
    /** The first release stored a chosen tool as its position here. */
    private static final Map<Place, List<String>> FIRST_RELEASE = Map.of(
            Place.LEFT, List.of("Cluster"),
            Place.PICTURES, List.of("Fleet", "Topology", "Groups"),
            Place.RIGHT, List.of("Inspector", "Builder"),
            Place.BOTTOM, List.of("Problems", "Plan", "Nodes", "Autoscaler", "What if", "Pushes"));

    final Map<Place, Double> sizes = new EnumMap<>(Place.class);
    final Set<Place> hidden = EnumSet.noneOf(Place.class);
    final Map<Place, String> chosen = new EnumMap<>(Place.class);
    final Map<String, Place> moved = new HashMap<>();

    Arrangement(Perspective perspective, double windowWidth) {
        hidden.addAll(perspective.hidden(windowWidth));
        chosen.putAll(perspective.chosen());
    }

    static Arrangement restored(Perspective perspective, Settings settings, double windowWidth) {
        Arrangement made = new Arrangement(perspective, windowWidth);
        Settings.Arranged stored = settings.perspectives().get(perspective.id());
        if (stored != null) {
            made.take(stored);
        } else if (perspective == Perspective.AUTHOR && settings.perspective().isEmpty() && !(settings.layout().isEmpty() && settings.hidden().isEmpty())) {
            made.take(ofFirstRelease(settings));
        }
        return made;
    }

    private static Settings.Arranged ofFirstRelease(Settings settings) {
        Map<String, String> chosen = new HashMap<>();
        FIRST_RELEASE.forEach((place, tools) -> Optional.ofNullable(settings.layout().get(place.id() + ".tool"))
                .ifPresent(at -> chosen.put(place.id(), tools.get(Math.floorMod(at.intValue(), tools.size())))));
        return new Settings.Arranged(settings.layout(), settings.hidden(), chosen, Map.of());
    }

    private void take(Settings.Arranged stored) {
        hidden.clear();
        for (Place place : Place.values()) {
            Optional.ofNullable(stored.sizes().get(place.id())).ifPresent(size -> sizes.put(place, size));
            Optional.ofNullable(stored.chosen().get(place.id())).ifPresent(tool -> chosen.put(place, tool));
            if (place != Place.PICTURES && stored.hidden().contains(place.id())) {
                hidden.add(place);
            }
        }
        stored.moved().forEach((tool, area) -> Lists.first(Place.DOCKS, place -> place.id().equals(area)).ifPresent(place -> moved.put(tool, place)));
    }

    Settings.Arranged stored() {
        return new Settings.Arranged(
                byId(sizes),
                hidden.stream().map(Place::id).toList(),
                byId(chosen),
                moved.entrySet().stream().collect(toMap(Map.Entry::getKey, each -> each.getValue().id())));
    }

    private static <T> Map<String, T> byId(Map<Place, T> values) {
        return values.entrySet().stream().collect(toMap(each -> each.getKey().id(), Map.Entry::getValue));
    }

    Place placeOf(Tool tool) {
        return moved.getOrDefault(tool.name, tool.home);
    }
}
