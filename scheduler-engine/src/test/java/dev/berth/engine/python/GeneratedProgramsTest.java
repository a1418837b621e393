package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Judges Berth by CPython. {@code .ci/python/generate.py} writes the programs and their counts of actors to a folder. */
@EnabledIfSystemProperty(named = "berth.generatedPrograms", matches = ".+")
class GeneratedProgramsTest {
    @Test
    void countsActorsExactlyOrCallsThemUnknown() throws IOException {
        Path folder = Path.of(System.getProperty("berth.generatedPrograms"));
        Map<String, Integer> counts =
                new ObjectMapper().readValue(folder.resolve("actors.json").toFile(), new TypeReference<>() {});
        List<String> wrong = new ArrayList<>();
        List<String> unknown = new ArrayList<>();
        for (Map.Entry<String, Integer> program : counts.entrySet()) {
            DryRun run = ProgramFiles.read("app.py", Files.readString(folder.resolve(program.getKey())));
            List<Workload> workloads = run.scenario().workloads();
            long actors = workloads.stream()
                    .mapToLong(workload -> workload.demand().units())
                    .sum();
            if (workloads.stream().anyMatch(workload -> !workload.unknown().isEmpty())) {
                unknown.add(program.getKey() + ": "
                        + Lists.map(
                                run.check(),
                                finding -> "line " + finding.location().line() + ": " + finding.message()));
            } else if (actors != program.getValue()) {
                wrong.add(program.getKey() + ": " + actors + " actors, and CPython starts " + program.getValue());
            }
        }
        Files.write(folder.resolve("unknown.txt"), unknown);
        int right = counts.size() - wrong.size() - unknown.size();
        System.out.printf(
                "%d programs: %d right, %d unknown, %d wrong%n", counts.size(), right, unknown.size(), wrong.size());
        assertThat(wrong).isEmpty();
        assertThat(right).isGreaterThanOrEqualTo(counts.size() * 4 / 5);
    }
}
