package dev.berth.views.shell;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import dev.berth.resources.Embedded;
import dev.berth.views.widget.Palette;
import java.util.stream.Stream;
import javafx.application.Application;
import javafx.scene.Scene;
import javafx.scene.text.Font;

/** Light and dark: AtlantaFX's controls in Berth's colours and fonts. */
public final class Theme {
    private Theme() {}

    /** Before any control exists, so that JavaFX's default style sheet is never parsed. */
    public static void prepare(boolean dark) {
        Stream.of("Inter-Regular.otf", "Inter-Bold.otf", "JetBrainsMono-Regular.ttf")
                .forEach(font -> Font.loadFont(Embedded.theme(font), 12));
        Application.setUserAgentStylesheet(base(dark));
    }

    private static String base(boolean dark) {
        return dark ? new PrimerDark().getUserAgentStylesheet() : new PrimerLight().getUserAgentStylesheet();
    }

    static void apply(Scene scene, boolean dark) {
        if (!base(dark).equals(Application.getUserAgentStylesheet())) {
            Application.setUserAgentStylesheet(base(dark));
        }
        scene.getStylesheets().setAll(Embedded.theme(dark ? "dark.css" : "light.css"), Embedded.theme("berth.css"));
        scene.setFill(Palette.of(dark).background());
    }
}
