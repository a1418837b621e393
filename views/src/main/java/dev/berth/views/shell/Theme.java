package dev.berth.views.shell;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import dev.berth.resources.EmbeddedResources;
import dev.berth.views.widget.Palette;
import java.util.stream.Stream;
import javafx.application.Application;
import javafx.scene.Scene;
import javafx.scene.text.Font;

/** Applies the light or dark theme, which is AtlantaFX's controls with Berth's colours and fonts. */
public final class Theme {
    private Theme() {}

    /**
     * Loads the fonts and the base style sheet. Call it before creating any control, so that JavaFX never parses its
     * default style sheet.
     */
    public static void prepare(boolean dark) {
        Stream.of("Inter-Regular.otf", "Inter-Bold.otf", "JetBrainsMono-Regular.ttf")
                .forEach(font -> Font.loadFont(EmbeddedResources.theme(font), 12));
        Application.setUserAgentStylesheet(base(dark));
    }

    private static String base(boolean dark) {
        return dark ? new PrimerDark().getUserAgentStylesheet() : new PrimerLight().getUserAgentStylesheet();
    }

    static void apply(Scene scene, boolean dark) {
        if (!base(dark).equals(Application.getUserAgentStylesheet())) {
            Application.setUserAgentStylesheet(base(dark));
        }
        scene.getStylesheets()
                .setAll(EmbeddedResources.theme(dark ? "dark.css" : "light.css"), EmbeddedResources.theme("berth.css"));
        scene.setFill(Palette.of(dark).background());
    }
}
