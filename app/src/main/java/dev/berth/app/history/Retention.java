package dev.berth.app.history;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** How much a store keeps. It remembers this, so that whoever records into it next keeps as much. */
public record Retention(Duration age, long bytes) {
    public static final Retention DEFAULT = new Retention(Duration.ofDays(14), 500_000_000);

    static Retention of(RecordingDatabase database) {
        return database
                .query(
                        "SELECT keep_s, most_bytes FROM recording",
                        row -> new Retention(Duration.ofSeconds(row.getLong(1)), row.getLong(2)))
                .stream()
                .findFirst()
                .orElse(DEFAULT);
    }

    /** Drops the oldest readings, up to a whole frame. Returns whether the store is still too large. */
    boolean prune(RecordingDatabase database, Instant now) {
        long first = database.queryLong("SELECT min(time) FROM frames");
        long aged = database.queryLong("SELECT max(time) FROM frames WHERE whole AND time <= ?", now.minus(age));
        if (aged > first) {
            dropBefore(database, aged);
        }
        // After a long pause, all before the pause may be too old, although no whole frame follows it in time.
        long fresh = database.queryLong("SELECT min(first) FROM spans WHERE last >= ?", now.minus(age));
        if (fresh > Math.max(first, aged) && fresh > database.queryLong("SELECT min(first) FROM spans")) {
            dropBefore(database, fresh);
        }
        while (isExceeded(database)) {
            long second = database.queryLong("SELECT time FROM frames WHERE whole ORDER BY time LIMIT 1 OFFSET 1");
            if (second == 0) {
                return true;
            }
            dropBefore(database, second);
        }
        return false;
    }

    private boolean isExceeded(RecordingDatabase database) {
        return database.queryLong(
                        "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size")
                > bytes;
    }

    private static void dropBefore(RecordingDatabase database, long time) {
        Stream.of(
                        "DELETE FROM frames WHERE time < ?1",
                        "DELETE FROM levels WHERE time < ?1",
                        "DELETE FROM events WHERE time < ?1",
                        "DELETE FROM episodes WHERE first < ?1 AND ended < ?1",
                        "DELETE FROM spans WHERE last < ?1",
                        "UPDATE spans SET first = ?1 WHERE first < ?1")
                .forEach(sql -> database.execute(sql, time));
    }
}
