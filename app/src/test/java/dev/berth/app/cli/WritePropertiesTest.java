package dev.berth.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.Cli;
import dev.berth.app.Repository;
import dev.berth.engine.collect.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.yaml.snakeyaml.Yaml;

/**
 * Fixes and limits are written into generated projects. The judge is not Berth's guard: the renderers are run here, and their
 * output and every file are compared value by value with another YAML parser.
 */
class WritePropertiesTest {
    private static final List<String> ENVIRONMENTS = List.of("one", "two");
    private static final int SEEDS = 14;

    /** All that a fix or a limit of these projects may change. */
    private static final Pattern MAY_CHANGE =
            Pattern.compile(".*/(replicas|minReplicas|maxReplicas|label_selector/pool)");

    private enum Layout {
        FILES,
        HELM,
        KUSTOMIZE
    }

    @ParameterizedTest
    @EnumSource(Layout.class)
    void noEnvironmentGetsWorseAndNoOtherValueChanges(Layout layout, @TempDir Path folder) {
        int written = 0;
        int refused = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(31L * seed + layout.name().length());
            Repository repo = new Repository(folder.resolve("seed" + seed));
            generate(repo, layout, random);
            for (String command : List.of(
                    "fix . --env " + pick(random, "one", "two"),
                    "fix . --all-envs",
                    "size . --env " + pick(random, "one", "two") + pick(random, "", " --no-keep-room"))) {
                String what = layout + ", seed " + seed + ", " + command;
                Map<String, String> texts = repo.texts();
                Map<String, String> values = values(repo, layout);
                Map<String, Boolean> runs = runs(repo);
                Cli.Run run = repo.berth(command + " --write");
                assertThat(run.err()).as(what).doesNotContain("Berth's fault");
                assertThat(run.all()).as(what).doesNotContain("hunter2");
                refused += run.err().contains("refused: ") ? 1 : 0;
                if (!repo.texts().equals(texts)) {
                    written++;
                    Map<String, Boolean> runsNow = runs(repo);
                    runs.forEach((workload, ran) -> assertThat(!ran || runsNow.get(workload))
                            .as("%s: %s still runs", what, workload)
                            .isTrue());
                    assertThat(changed(values, values(repo, layout))).as(what).allMatch(MAY_CHANGE.asMatchPredicate());
                    assertThat(withoutSelectors(repo.text("job.py")))
                            .as(what)
                            .isEqualTo(withoutSelectors(texts.get("job.py")));
                }
            }
        }
        assertThat(written).as("writes").isGreaterThan(SEEDS / 2);
        assertThat(refused).as("refusals").isPositive();
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static void generate(Repository repo, Layout layout, Random random) {
        String pool = pick(random, "east", "east", "East");
        repo.write("prices.csv", "node_type,per_hour\nheadgroup,0.1\ncpu,1\nbig,3\n");
        repo.write("work.yaml", """
workloads:
  - {name: a, kind: actor, count: %d, num_cpus: 2, label_selector: &near {pool: %s}}
  - {name: b, kind: actor, count: %d, num_cpus: 1, label_selector: %s}
  - {name: j, kind: job, entrypoint: python job.py, runtime_env: {env_vars: %s}}
""".formatted(
                        1 + random.nextInt(8),
                        pool,
                        1 + random.nextInt(3),
                        pick(random, "*near", "{}"),
                        pick(random, "*near", "{DB: hunter2}", "{DB: hunter2}")));
        repo.write("job.py", """
import ray
                import storage  # berth: starts no work
POOL = "%s"
%s
@ray.remote(num_cpus=1, label_selector={"pool": POOL})
class A: pass
a = A.remote()
""".formatted(
                pick(random, "east", "easst"), pick(random, "storage.open(POOL)", "storage.open(f'/{POOL}/x')")));
        repo.write(
                "extra.yaml",
                "workloads: [{name: c, kind: actor, count: %d, num_cpus: 4}]".formatted(1 + random.nextInt(4)));
        List<String> clusters = switch (layout) {
            case FILES -> files(repo, random);
            case HELM -> helm(repo, random);
            case KUSTOMIZE -> kustomize(repo, random);
        };
        repo.write(
                "berth.yaml",
                "environments:\n  one: {%swork.yaml, prices.csv]}\n  two: {%swork.yaml, extra.yaml, prices.csv]}\n"
                        .formatted(clusters.get(0), clusters.get(1)));
    }

    private static String manifest(Random random) {
        return """
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec: {rayStartParams: {num-cpus: "0"}, template: {spec: {containers: [{name: ray}]}}}
  workerGroupSpecs:
    - groupName: cpu
      replicas: 2
      maxReplicas: &most %d
      labels: {pool: %s}
      template: {spec: {terminationGracePeriodSeconds: %s, containers: [{name: ray, resources: {limits: {cpu: 4}}}]}}
    - groupName: big
      minReplicas: %d
      maxReplicas: 3
      template: {spec: {containers: [{name: ray, env: [{name: DB, value: hunter2}], resources: {limits: {cpu: 8}}}]}}
""".formatted(
                        2 + random.nextInt(4),
                        pick(random, "east", "east", "East"),
                        pick(random, "*most", "30"),
                        random.nextInt(3));
    }

    private static List<String> files(Repository repo, Random random) {
        repo.write("one.yaml", manifest(random)).write("two.yaml", manifest(random));
        return List.of("files: [one.yaml, ", "files: [" + pick(random, "one", "two") + ".yaml, ");
    }

    private static List<String> kustomize(Repository repo, Random random) {
        Repository.needs("kustomize");
        repo.write("base/cluster.yaml", manifest(random)).write("base/kustomization.yaml", "resources: [cluster.yaml]");
        for (String name : ENVIRONMENTS) {
            String patch =
                    "patches:\n  - target: {kind: RayCluster}\n    patch: |\n      - {op: replace, path: /spec/workerGroupSpecs/0/maxReplicas, value: "
                            + (2 + random.nextInt(3)) + "}\n";
            repo.write("overlay-" + name + "/kustomization.yaml", "resources: [../base]\n" + pick(random, "", patch));
        }
        return Lists.map(ENVIRONMENTS, name -> "kustomize: overlay-" + name + ", files: [");
    }

    private static List<String> helm(Repository repo, Random random) {
        repo.withChart().withRayLabels().write("values.yaml", """
image: {tag: 2.54.0}
head: {enableInTreeAutoscaling: true, rayStartParams: {num-cpus: "0"}}
worker: &group
  groupName: cpu
  replicas: 2
  minReplicas: 0
  maxReplicas: %d
  rayLabels: {pool: east}
  resources: {limits: {cpu: "4"}}
additionalWorkerGroups:
  big: {%s, minReplicas: %d, rayLabels: {}, resources: {limits: {cpu: "8"}}}
""".formatted(
                2 + random.nextInt(4), pick(random, "<<: *group", "replicas: 0, maxReplicas: 3"), random.nextInt(3)));
        List<String> clusters = new ArrayList<>();
        for (String name : ENVIRONMENTS) {
            repo.write(
                    name + ".yaml",
                    pick(
                            random,
                            "worker:\n  annotations:\n    script: |+\n      echo hi\n\n",
                            "worker: {rayLabels: {pool: East}}\n",
                            "worker:\n  containerEnv: [{name: TOKEN, value: hunter2}]\n",
                            "# Nothing yet\n"));
            clusters.add("helm: {chart: charts/ray-cluster, values: [values.yaml, " + name + ".yaml]}, files: [");
        }
        return clusters;
    }

    /** By environment and workload, whether it runs. */
    private static Map<String, Boolean> runs(Repository repo) {
        Map<String, Boolean> runs = new TreeMap<>();
        for (String name : ENVIRONMENTS) {
            Cli.Run plan = repo.berth("plan . --json --env " + name);
            JsonNode workloads = plan.json().path("workloads");
            assertThat(workloads).as(plan.all()).isNotEmpty();
            workloads.forEach(each -> runs.put(
                    name + "/" + each.path("name").asText(),
                    each.path("status").asText().matches("placed|scale_up")));
        }
        return runs;
    }

    /** Every value of the YAML files, and of what each environment renders, by its path. */
    private static Map<String, String> values(Repository repo, Layout layout) {
        Map<String, String> texts = repo.texts();
        texts.keySet()
                .removeIf(name ->
                        !name.endsWith(".yaml") || name.contains("templates/") || name.endsWith("kustomization.yaml"));
        for (String name : layout == Layout.FILES ? List.<String>of() : ENVIRONMENTS) {
            texts.put(
                    "rendered " + name,
                    layout == Layout.HELM
                            ? repo.run(
                                    "helm", "template", "charts/ray-cluster", "-f", "values.yaml", "-f", name + ".yaml")
                            : repo.run("kustomize", "build", "overlay-" + name));
        }
        Map<String, String> values = new TreeMap<>();
        texts.forEach((name, text) -> flatten(name, new Yaml().load(text), values));
        return values;
    }

    private static void flatten(String path, Object value, Map<String, String> values) {
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, inner) -> flatten(path + "/" + key, inner, values));
        } else if (value instanceof List<?> list) {
            IntStream.range(0, list.size()).forEach(at -> flatten(path + "/" + at, list.get(at), values));
        } else if (value != null) {
            values.put(path, value.toString());
        }
    }

    private static List<String> changed(Map<String, String> before, Map<String, String> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .filter(path -> !Objects.equals(before.get(path), after.get(path)))
                .toList();
    }

    private static String withoutSelectors(String program) {
        return program.replaceAll("label_selector=\\{[^}]*}", "");
    }
}
