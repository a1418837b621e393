package dev.berth.app.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SnapshotDeltaCodecTest {
    private static final List<String> PIECES =
            List.of(",1", ",2", ",33", "}", "\t", ", \"é\": 1", ", \"😀\": 1", ", \"😁\": 1", "-", "");

    @Test
    void rebuildsAnyLinesFromAnyOthers() throws IOException {
        Random random = new Random(17);
        List<String> before = List.of();
        List<byte[]> deltas = new ArrayList<>();
        for (int round = 0; round < 2000; round++) {
            List<String> after = new ArrayList<>(before);
            after.removeIf(line -> random.nextInt(9) == 0);
            after.replaceAll(line -> random.nextInt(3) > 0 ? line : changed(line, random));
            for (int added = random.nextInt(4); added > 0; added--) {
                // Keys repeat, which no frame should do and every delta must survive.
                after.add(random.nextInt(after.size() + 1), changed("K" + random.nextInt(30) + "\t", random));
            }
            if (round % 50 == 0) {
                Collections.shuffle(after, random);
            }
            byte[] delta = SnapshotDeltaCodec.between(before, after);
            assertThat(SnapshotDeltaCodec.apply(before, List.of(delta))).isEqualTo(after);
            deltas.add(delta);
            if (round % 100 == 0) {
                assertThat(SnapshotDeltaCodec.apply(List.of(), deltas)).isEqualTo(after);
            }
            before = after;
        }
    }

    private static String changed(String line, Random random) {
        int[] points = line.codePoints().toArray();
        int from = line.indexOf('\t') + 1 + random.nextInt(points.length - line.indexOf('\t'));
        int to = Math.min(points.length, from + random.nextInt(6));
        return new String(points, 0, from)
                + Stream.generate(() -> PIECES.get(random.nextInt(PIECES.size())))
                        .limit(random.nextInt(20))
                        .collect(joining())
                + new String(points, to, points.length - to);
    }

    @Test
    void oneMovedUnitOfManyTakesAFewBytes() {
        List<String> places = new Random(1)
                .ints(10_000, 0, 500)
                .mapToObj(String::valueOf)
                .collect(Collectors.toCollection(ArrayList::new));
        List<String> before = List.of("W\t" + String.join(",", places));
        places.add(9000, places.remove(100));
        assertThat(SnapshotDeltaCodec.between(before, List.of("W\t" + String.join(",", places))))
                .hasSizeLessThan(40);
    }
}
