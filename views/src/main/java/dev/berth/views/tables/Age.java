package dev.berth.views.tables;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.workload.Tenure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How long live work has run or waited. It reads as words, and sorts as seconds. */
final class Age extends Number {
    private static final long serialVersionUID = 1;

    private final String words;
    private final long seconds;

    Age(Tenure tenure, Cluster cluster) {
        words = tenure.age(cluster);
        seconds = tenure.waited(cluster)
                .or(() -> tenure.held(cluster))
                .map(Duration::toSeconds)
                .orElse(-1L);
    }

    @Override
    public int intValue() {
        return (int) seconds;
    }

    @Override
    public long longValue() {
        return seconds;
    }

    @Override
    public float floatValue() {
        return (float) seconds;
    }

    @Override
    public double doubleValue() {
        return (double) seconds;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Age age && words.equals(age.words) && seconds == age.seconds;
    }

    @Override
    public int hashCode() {
        return words.hashCode();
    }

    @Override
    public String toString() {
        return words;
    }
}
