package dev.berth.engine.history;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.wording.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Something that happened to the cluster, at the first reading that showed it. */
public record ClusterEvent(Instant time, Kind kind, String subject, String detail) {
    /** What happened. */
    public enum Kind {
        NODE_CAME,
        NODE_WENT,
        RESTART,
        PUSH;

        /** The name in JSON and in the store. */
        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** With the nodes of one type that came or went together as one event. */
    public static List<ClusterEvent> merged(List<ClusterEvent> events) {
        Map<ClusterEvent, List<String>> subjects = new LinkedHashMap<>();
        events.forEach(event -> subjects.computeIfAbsent(
                        new ClusterEvent(event.time, event.kind, "", event.detail), key -> new ArrayList<>())
                .add(event.subject));
        return Lists.map(
                subjects.entrySet(),
                each -> new ClusterEvent(
                        each.getKey().time, each.getKey().kind, Words.list(each.getValue(), 3), each.getKey().detail));
    }

    public String phrase() {
        return switch (kind) {
            case NODE_CAME -> detail + ": " + subject + " came";
            case NODE_WENT -> detail + ": " + subject + " went";
            case RESTART -> "The head restarted: " + detail;
            case PUSH -> "Push " + subject + ": " + detail;
        };
    }
}
