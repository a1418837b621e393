package dev.berth.views.topology;

import dev.berth.engine.tpu.Topology;
import java.util.Comparator;
import java.util.stream.IntStream;
import javafx.geometry.Point2D;

/** Takes chip coordinates to the canvas: layers side by side, or a block seen from an angle. */
sealed interface Projection {
    Point2D at(double x, double y, double z);

    /** Pixels between neighbouring chips. */
    double scale();

    /** Larger is nearer. */
    double depth(double x, double y, double z);

    /** Each layer as a mesh, in as many columns as make them largest. */
    record Flat(Topology topology, int columns, double scale, double left, double top) implements Projection {
        private static final double GAP = 1.4;

        static Flat fitting(Topology topology, double width, double height) {
            double wide = topology.length(0) + GAP;
            double tall = topology.length(1) + GAP;
            return IntStream.rangeClosed(1, topology.length(2))
                    .mapToObj(columns -> {
                        double rows = Math.ceil((double) topology.length(2) / columns);
                        double scale = Math.min(84, Math.min(width / (columns * wide), height / (rows * tall)));
                        double left = (width - columns * wide * scale) / 2;
                        return new Flat(topology, columns, scale, left, (height - rows * tall * scale) / 2);
                    })
                    .max(Comparator.comparingDouble(Flat::scale))
                    .orElseThrow();
        }

        @Override
        public Point2D at(double x, double y, double z) {
            return new Point2D(
                    left + scale * ((z % columns) * (topology.length(0) + GAP) + x + (GAP + 1) / 2),
                    top + scale * (Math.floor(z / columns) * (topology.length(1) + GAP) + y + (GAP + 1) / 2));
        }

        @Override
        public double depth(double x, double y, double z) {
            return z;
        }
    }

    /** An orthographic view; layers are drawn apart so that the inner ones show. */
    record Turned(Topology topology, double yaw, double pitch, double scale, double centreX, double centreY)
            implements Projection {
        private static final double LAYER_GAP = 1.7;

        static Turned fitting(Topology topology, double yaw, double pitch, double width, double height) {
            double across = Math.hypot(topology.length(0) + 1, topology.length(1) + 1);
            double tall = across * Math.sin(pitch) + (topology.length(2) - 0.5) * LAYER_GAP * Math.cos(pitch);
            return new Turned(
                    topology, yaw, pitch, Math.min(84, Math.min(width / across, height / tall)), width / 2, height / 2);
        }

        private double forward(double x, double y) {
            return (x - (topology.length(0) - 1) / 2.0) * Math.sin(yaw)
                    + (y - (topology.length(1) - 1) / 2.0) * Math.cos(yaw);
        }

        @Override
        public Point2D at(double x, double y, double z) {
            double sideways = (x - (topology.length(0) - 1) / 2.0) * Math.cos(yaw)
                    - (y - (topology.length(1) - 1) / 2.0) * Math.sin(yaw);
            double height = (z - (topology.length(2) - 1) / 2.0) * LAYER_GAP * Math.cos(pitch);
            return new Point2D(
                    centreX + scale * sideways, centreY + scale * (forward(x, y) * Math.sin(pitch) - height));
        }

        /** Seen from above, a higher layer hides a lower one. */
        @Override
        public double depth(double x, double y, double z) {
            return z * Topology.MOST_CHIPS + forward(x, y);
        }
    }
}
