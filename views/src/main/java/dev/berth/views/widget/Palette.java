package dev.berth.views.widget;

import dev.berth.views.state.planning.ShownPlan;
import java.util.Arrays;
import java.util.List;
import javafx.geometry.Rectangle2D;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;
import javafx.scene.text.FontWeight;

/**
 * The colours and fonts for drawing on a canvas, matching the theme's style sheet, with helpers that measure and draw
 * text.
 */
public record Palette(
        Color background,
        Color panel,
        Color track,
        Color border,
        Color text,
        Color muted,
        Color accent,
        Color error,
        Color otherWork,
        Color good,
        Color warning,
        Color minorWork,
        List<Color> workloads,
        List<Color> heatRamp) {
    public static final Font SMALL = Font.font("Inter", 10.5);
    public static final Font NORMAL = Font.font("Inter", 12);
    public static final Font BOLD = Font.font("Inter", FontWeight.BOLD, 12);

    private static final Palette DARK = of(
            "#1e1f22 #2b2d30 #3c3f45 #4e5157 #dfe1e5 #9da0a8 #548af7 #f75464 #6f737a #6fbf76 #f2c55c #5f7fa8",
            "#f2a65a #5aa9f0 #b48ef2 #4cc9a4 #ec8fc4 #d9c55c #62c8dc #9ac765 #d39b82 #909ff5",
            "#7566b8 #ad66ad #de6f83 #f59a62 #f7d774");
    private static final Palette LIGHT = of(
            "#ffffff #f4f5f8 #dfe1e5 #c2c5ce #1e1f22 #5f6370 #3574f0 #db3b4b #a8adbd #208a3c #a46704 #7f9fca",
            "#e8903a #4a9be8 #a47be8 #2eb58d #e074b4 #c7ae2a #39b3cb #84b546 #c2856a #7d8df0",
            "#dcb845 #e8903a #d65f5f #a8438a #5f3494");

    public static Palette of(boolean dark) {
        return dark ? DARK : LIGHT;
    }

    private static Palette of(String base, String workloads, String ramp) {
        Color[] baseColours = colours(base);
        return new Palette(
                baseColours[0],
                baseColours[1],
                baseColours[2],
                baseColours[3],
                baseColours[4],
                baseColours[5],
                baseColours[6],
                baseColours[7],
                baseColours[8],
                baseColours[9],
                baseColours[10],
                baseColours[11],
                List.of(colours(workloads)),
                List.of(colours(ramp)));
    }

    private static Color[] colours(String list) {
        return Arrays.stream(list.split(" ")).map(Color::web).toArray(Color[]::new);
    }

    public Color workload(ShownPlan shownPlan, String name) {
        return workloads.get(shownPlan.workloadOrder().getOrDefault(name, 0) % workloads.size());
    }

    /** Returns the colour for text that is drawn on top of a workload's colour. */
    public Color textOnWorkload() {
        return DARK.background;
    }

    /** Shortens a text to about the given width by eliding its middle, because names tend to differ at their ends. */
    public static String elideMiddle(String text, Font font, double width) {
        double whole = width(text, font);
        if (whole <= width) {
            return text;
        }
        for (int kept = (int) (text.length() * width / whole); kept >= 2; kept--) {
            String cut = text.substring(0, kept / 2) + "…" + text.substring(text.length() - (kept + 1) / 2);
            if (width(cut, font) <= width) {
                return cut;
            }
        }
        return "";
    }

    /**
     * Estimates a text's width in the Inter font. Layouts need this off the FX thread, where JavaFX cannot measure
     * text.
     */
    public static double width(String text, Font font) {
        double ems = 0;
        for (int at = 0; at < text.length(); at++) {
            char letter = text.charAt(at);
            ems += switch (letter) {
                case 'i', 'j', 'l', 'I', '.', ',', ':', ';', ' ', '·', '!' -> 0.27;
                case 'f', 'r', 't', '/', '(', ')' -> 0.37;
                case '-', '1', '_' -> 0.46;
                case 'm', 'w', 'M', 'W', '…', '%' -> 0.88;
                default -> widthInEmsByRange(letter);
            };
        }
        return ems * font.getSize() * (font.equals(BOLD) ? 1.06 : 1);
    }

    public static void drawText(
            GraphicsContext graphics, String text, Font font, Color colour, double x, double y, double width) {
        graphics.setFont(font);
        graphics.setFill(colour);
        graphics.fillText(elideMiddle(text, font, width), x, y);
    }

    /** Draws a rounded outline just inside a box, so that it falls on whole pixels. */
    public static void outline(
            GraphicsContext graphics, Color colour, double lineWidth, boolean dashed, Rectangle2D box, double radius) {
        double inset = lineWidth / 2;
        graphics.setStroke(colour);
        graphics.setLineWidth(lineWidth);
        if (dashed) {
            graphics.setLineDashes(3, 3);
        }
        double width = box.getWidth() - lineWidth;
        double height = box.getHeight() - lineWidth;
        graphics.strokeRoundRect(box.getMinX() + inset, box.getMinY() + inset, width, height, radius, radius);
        if (dashed) {
            graphics.setLineDashes();
        }
    }

    /**
     * Estimates the width of a character from its range: symbols and wide scripts, lower-case letters, digits, or
     * capitals.
     */
    private static double widthInEmsByRange(char letter) {
        if (letter >= 0x2000) {
            return 1;
        }
        if (letter >= 'a' && letter <= 'z') {
            return 0.58;
        }
        return letter <= '9' ? 0.63 : 0.69;
    }
}
