package dev.berth.engine.history;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.wording.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * An event in a cluster's recorded history: a node joined or left, the head restarted, or Berth applied or undid a
 * change. Berth's own changes have their exact time; other events have the time of the first snapshot that showed them.
 */
public record ClusterEvent(Instant time, Kind kind, String subject, String detail) {
    /** The kinds of event that a recording keeps. */
    public enum Kind {
        NODE_CAME,
        NODE_WENT,
        RESTART,
        PUSH,
        STOP,
        UNDO;

        /** Returns whether Berth itself made the change. */
        public boolean isJournaled() {
            return this == PUSH || this == STOP || this == UNDO;
        }

        /** Returns the name of this kind in JSON output and in the store. */
        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Merges the events that differ only in their subject, such as several nodes of one type that arrived together. */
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
            case NODE_CAME -> detail + ": " + subject + " joined";
            case NODE_WENT -> detail + ": " + subject + " left";
            case RESTART -> "The head restarted: " + detail;
            case PUSH -> "Push " + subject + ": " + detail;
            case STOP -> detail;
            case UNDO -> "Undo of " + subject + ": " + detail;
        };
    }

    /** Returns how the journal, and so the event's detail, names the stop of a job. */
    public static String stopTitle(String job) {
        return "Stop job " + job;
    }

    public boolean isAppliedStopOf(String job) {
        return kind == Kind.STOP && detail.equals(stopTitle(job) + " (applied)");
    }
}
