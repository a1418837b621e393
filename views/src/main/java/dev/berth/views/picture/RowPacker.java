package dev.berth.views.picture;

import javafx.geometry.Rectangle2D;

/** Places boxes from left to right, starting a new row when the width is used up. */
public final class RowPacker {
    private final double left;
    private final double width;
    private final double gapX;
    private final double gapY;
    private double x;
    private double top;
    private double bottom;
    private double widest;

    public RowPacker(double left, double top, double width, double gapX, double gapY) {
        this.left = left;
        this.top = top;
        this.width = width;
        this.gapX = gapX;
        this.gapY = gapY;
        bottom = top;
    }

    public Rectangle2D place(double boxWidth, double boxHeight) {
        if (x > 0 && x + boxWidth > width) {
            x = 0;
            top = bottom + gapY;
        }
        Rectangle2D box = new Rectangle2D(left + x, top, boxWidth, boxHeight);
        widest = Math.max(widest, x + boxWidth);
        x += boxWidth + gapX;
        bottom = Math.max(bottom, top + boxHeight);
        return box;
    }

    public double bottom() {
        return bottom;
    }

    /** Returns the width of the longest row. */
    public double widest() {
        return widest;
    }
}
