package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.workload.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Reads each example of {@code python-examples}, whose README gives the format. */
class PythonExamplesTest {
    private static final Pattern EXPECTATION = Pattern.compile("(?m)^(.*?)  # => (.*)$");
    /** A value leaves the program as the name of a resource. */
    private static final String PROBE = """
 import ray as _ray
 @_ray.remote
 class _Probe: pass
 _probes = []
 def _show(number, value):
     _probes.append(_Probe.options(resources={f"{number}: {value!r}": 1}).remote())
 """;

    @TestFactory
    Stream<DynamicTest> examples() throws Exception {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files =
                Files.list(Path.of(getClass().getResource("/python-examples").toURI()))) {
            for (Path file :
                    files.filter(each -> !each.endsWith("README.md")).sorted().toList()) {
                for (String titled : Files.readString(file).split("# --- ", -1)) {
                    if (!titled.isEmpty()) {
                        tests.add(DynamicTest.dynamicTest(
                                file.getFileName() + ": "
                                        + titled.lines().findFirst().orElseThrow(),
                                () -> check("# " + titled, file.endsWith("shell.sh"))));
                    }
                }
            }
        }
        return tests.stream();
    }

    private static void check(String example, boolean isShell) {
        List<String> expected = EXPECTATION
                .matcher(example)
                .results()
                .map(line -> line.group(2))
                .toList();
        AtomicInteger number = new AtomicInteger();
        DryRun run = isShell
                ? ProgramFiles.read(
                        "job.yaml",
                        ProgramFiles.job("bash run.sh"),
                        "run.sh",
                        example,
                        "app.py",
                        PROBE + "import sys\n_show(0, sys.argv[1:])\n")
                : ProgramFiles.read(
                        "app.py",
                        PROBE
                                + EXPECTATION
                                        .matcher(example)
                                        .replaceAll(line -> "_show(" + number.getAndIncrement() + ", ($1))"));
        List<String> values = new ArrayList<>(Collections.nCopies(expected.size(), "unknown"));
        for (Workload probe : run.scenario().workloads()) {
            if (probe.name().startsWith("_Probe") && probe.unknown().isEmpty()) {
                probe.demand().held(0, 0).toMap().keySet().stream()
                        .filter(resource -> resource.contains(": "))
                        .map(resource -> resource.split(": ", 2))
                        .forEach(shown -> values.set(Integer.parseInt(shown[0]), shown[1]));
            }
        }
        assertThat(expected).isNotEmpty();
        assertThat(values).isEqualTo(expected);
    }
}
