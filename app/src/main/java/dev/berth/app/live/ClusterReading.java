package dev.berth.app.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.service.live.Snapshot;
import java.util.Set;

/**
 * A snapshot, with what a push needs to know besides.
 *
 * @param serve Serve's own answer, which holds environment variables
 */
public record ClusterReading(Snapshot snapshot, JsonNode serve, Set<Gap> gaps) {
    /** What could not be seen, more finely than a scenario's {@code unknown} says. */
    public enum Gap {
        NODES("Ray's list of nodes was cut short or failed"),
        USAGE("Ray did not say what is free on every node"),
        STATUS("Ray's autoscaler status failed"),
        SERVE("Ray's list of Serve deployments, or of their placement groups, was cut short or failed"),
        PENDING("Ray's list of work was cut short or failed, and some of what is missing may be pending");

        public final String phrase;

        Gap(String phrase) {
            this.phrase = phrase;
        }
    }
}
