package dev.berth.app.bench;

import dev.berth.app.history.LocalRecordingStores;
import dev.berth.app.history.MadeCluster;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;
import dev.berth.engine.workload.WorkloadSpec;
import dev.berth.service.live.ConnectionSettings;
import dev.berth.service.recording.RecordingStores;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Records a made-up week of 500 nodes, 10,000 actors and 250 groups, read every 15 s. Each reading moves 1% of the actors and
 * replaces 1% of the groups. Arguments: the store, and the number of days.
 */
public final class MadeWeek {
    private static final int NODES = 500;
    private static final int READINGS_A_DAY = 5760;
    private static final Map<String, Double> ONE_CPU = Map.of("CPU", 1.0);
    private static final Map<String, Double> HALF_A_HOST = Map.of("GPU", 4.0, "CPU", 4.0);

    private final MadeCluster cluster = new MadeCluster();
    private final Random random = new Random(1);
    private final List<String> steady = new ArrayList<>();
    private final Deque<String> spare = new ArrayDeque<>();

    /** One entry for each half of a GPU host that is free. */
    private final List<String> halves = new ArrayList<>();

    private final List<String> groups = new ArrayList<>();
    private int jobs;

    private MadeWeek() {}

    public static void main(String[] arguments) throws IOException {
        Path store = Path.of(arguments[0]);
        int readings = (int) (Double.parseDouble(arguments[1]) * READINGS_A_DAY);
        Instant start = Instant.parse("2026-12-01T00:00:00Z");
        ConnectionSettings connection =
                new ConnectionSettings("", "made-up-cluster:8265", "", true, false, null, null, null, null);
        MadeWeek week = new MadeWeek();
        week.begin(start);
        List<Long> heaps = new ArrayList<>();
        long began = System.nanoTime();
        try (RecordingStores.Recorder recorder = new LocalRecordingStores(store.getParent(), List::of)
                .recorder(store, connection, RecordingStores.USUAL_INTERVAL)
                .orElseThrow()) {
            for (int reading = 1; reading <= readings; reading++) {
                Instant time = start.plusSeconds(15L * reading);
                week.change(reading, time);
                recorder.add(week.cluster.read(time));
                if (reading % (readings / 7) == 0) {
                    System.gc();
                    heaps.add(ManagementFactory.getMemoryMXBean()
                                    .getHeapMemoryUsage()
                                    .getUsed()
                            / 1_000_000);
                }
            }
        }
        System.out.printf(
                "%d readings: %d MB on disk, %.1f ms each; live heap after each seventh, in MB: %s%n",
                readings, Files.size(store) / 1_000_000, (System.nanoTime() - began) / 1e6 / readings, heaps);
    }

    private String start(String kind, int number) {
        String zone = "zone-" + (char) ('a' + number % 3);
        Resources resources =
                new Resources(kind.equals("h100") ? Map.of("CPU", 96.0, "GPU", 8.0) : Map.of("CPU", 96.0));
        return cluster.start(
                kind + "-" + zone, resources.with("memory", 512e9), Map.of("ray.io/availability-zone", zone));
    }

    private void begin(Instant time) {
        for (int node = 0; node < NODES; node++) {
            steady.add(start(node < 300 ? "h100" : "cpu", node));
            halves.addAll(Collections.nCopies(node < 300 ? 2 : 0, steady.get(node)));
        }
        for (int pool = 0; pool < 250; pool++) {
            cluster.submit(
                    "Worker" + pool, MadeCluster.actors(40, ONE_CPU, Selector.ANY), "pool-" + pool / 10, "data", time);
            cluster.place(
                    "Worker" + pool, Stream.generate(this::anyNode).limit(40).toList(), time);
            addGroup(time);
        }
    }

    private String anyNode() {
        return steady.get(random.nextInt(NODES));
    }

    private void addGroup(Instant time) {
        String job = "train-" + ++jobs;
        int bundles = Math.min(1 + random.nextInt(3), Math.max(1, halves.size() / 10));
        cluster.submit(job + "/group", MadeCluster.group(bundles, HALF_A_HOST, Selector.ANY), job, "research", time);
        cluster.place(
                job + "/group",
                Stream.generate(() -> halves.remove(random.nextInt(halves.size())))
                        .limit(bundles)
                        .toList(),
                time);
        groups.add(job + "/group");
    }

    private void change(int reading, Instant time) {
        for (int moved = 0; moved < 100; moved++) {
            List<String> places = cluster.work.get("Worker" + random.nextInt(250)).places;
            places.remove(random.nextInt(places.size()));
            places.add(random.nextInt(places.size()), anyNode());
        }
        for (int replaced = 0; replaced < 2 + reading % 2; replaced++) {
            halves.addAll(cluster.work.remove(groups.remove(random.nextInt(groups.size()))).places);
            addGroup(time);
        }
        // Spot nodes follow the day, and every few hours something waits.
        if (spare.size() < Math.round(20 - 20 * Math.cos(2 * Math.PI * reading / READINGS_A_DAY))) {
            spare.add(start("spot", 0));
        } else if (spare.size() > Math.round(20 - 20 * Math.cos(2 * Math.PI * reading / READINGS_A_DAY))) {
            cluster.nodes.remove(spare.remove());
        }
        if (reading % 1100 == 0) {
            WorkloadSpec wanted = switch (random.nextInt(3)) {
                case 0 -> MadeCluster.group(200, HALF_A_HOST, Selector.ANY);
                case 1 -> MadeCluster.actors(1, Map.of("GPU", 16.0), Selector.ANY);
                default -> MadeCluster.actors(4, ONE_CPU, Selector.of("ray.io/availability-zone", "zone-d"));
            };
            cluster.submit("Sweep", wanted, "sweep-" + reading / 1100, "research", time);
        } else if (random.nextInt(50) == 0) {
            cluster.work.remove("Sweep");
        }
    }
}
