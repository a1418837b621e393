package dev.berth.views.shell;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.kordamp.ikonli.feather.Feather;

/** A layout for one kind of work, as it is until the user changes it. */
enum Perspective {
    AUTHOR("Author", Feather.EDIT_3, "F6", "Write workloads beside their plan"),
    OPERATE("Operate", Feather.ACTIVITY, "F7", "Watch a cluster"),
    REVIEW("Review", Feather.GIT_PULL_REQUEST, "F8", "See what a change does");

    /** In a narrower window, four columns would leave the pictures too little. */
    private static final double ROOMY = 1500;

    final String title;
    final Feather icon;
    final String keys;
    final String purpose;

    Perspective(String title, Feather icon, String keys, String purpose) {
        this.title = title;
        this.icon = icon;
        this.keys = keys;
        this.purpose = purpose;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    Set<Place> hidden(double windowWidth) {
        boolean roomy = windowWidth >= ROOMY;
        return switch (this) {
            case AUTHOR -> roomy ? Set.of() : Set.of(Place.LEFT);
            case OPERATE -> Set.of(Place.EDITOR);
            case REVIEW -> roomy ? Set.of(Place.RIGHT) : Set.of(Place.LEFT, Place.RIGHT);
        };
    }

    /** An area that is not named shows its first tool. */
    Map<Place, String> chosen() {
        return switch (this) {
            case AUTHOR -> Map.of(Place.BOTTOM, "Plan");
            case OPERATE -> Map.of(Place.BOTTOM, "Timeline");
            case REVIEW -> Map.of(Place.LEFT, "Project", Place.PICTURES, "Compare");
        };
    }

    /** In pixels, within an area of this size; for the editor, its share of what it divides with the pictures. */
    double size(Place place, double width, double height) {
        return switch (place) {
            case LEFT -> Math.min(240, 120 + width / 16);
            case RIGHT -> Math.min(380, 180 + width / 10);
            case BOTTOM -> this == OPERATE ? Math.min(260 + Dock.HEADER, height * 0.42) : Math.min(216, height * 0.27);
            case EDITOR, PICTURES -> this == AUTHOR ? Math.min(0.42, 680 / width) : 0.32;
        };
    }
}
