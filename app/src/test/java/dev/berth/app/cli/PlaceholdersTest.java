package dev.berth.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.Cli;
import dev.berth.app.Repository;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A placeholder is filled where it has a value, and otherwise makes unknown just the work that it could affect. */
class PlaceholdersTest {
    private static final String CLUSTER = """
            apiVersion: ray.io/v1
            kind: RayCluster
            metadata: {name: demo}
            spec:
              rayVersion: "2.54.0"
              enableInTreeAutoscaling: true
              headGroupSpec:
                rayStartParams: {num-cpus: "2"}
                template: {spec: {containers: [{image: mine, resources: {limits: {cpu: 2, memory: 8Gi}}}]}}
              workerGroupSpecs:
              - groupName: gpu
                replicas: 2
                minReplicas: 2
                maxReplicas: 2
                labels: {tier: gold}
                rayStartParams: {}
                template:
                  spec:
                    containers:
                    - resources:
                        limits: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 1}
                        requests: {cpu: 4}
            """;

    /** One workload fits the head, one the GPU nodes, one needs a third of those, and one fits nothing. */
    private static final String WORK = """
            workloads:
            - {name: small, kind: actor, num_cpus: 1, label_selector: {ray.io/node-group: headgroup}}
            - {name: fits, kind: actor, num_gpus: 0.5, label_selector: {tier: gold}}
            - {name: many, kind: placement_group, bundles: [{GPU: 0.1}, {GPU: 0.1}, {GPU: 0.1}], strategy: STRICT_SPREAD}
            - {name: tpu, kind: actor, resources: {TPU: 4}}
            """;

    private static final String SERVE = """
            applications:
            - name: app
              import_path: app:app
              deployments:
              - name: Model
                num_replicas: 2
                ray_actor_options: {num_cpus: 1, num_gpus: 1}
            """;

    @TempDir
    Path folder;

    private Repository repo;

    @BeforeEach
    void start() {
        repo = new Repository(folder)
                .write("work.yaml", WORK)
                .write("plain.yaml", CLUSTER)
                .write(
                        "app.py",
                        "from ray import serve\n@serve.deployment\nclass Side: pass\n@serve.deployment\nclass Model:\n  def __init__(self, side): pass\napp = Model.bind(Side.bind())\n")
                .write("fit.py", """
import argparse, os, ray
p = argparse.ArgumentParser()
p.add_argument('--gpus', type=int, default=int(os.environ.get('GPUS', '1')))
p.add_argument('--out')
@ray.remote
class A: pass
a = A.options(num_gpus=p.parse_args().gpus).remote()
""");
    }

    private static String statuses(Cli.Run plan) {
        assertThat(plan.status()).as(plan.out() + plan.err()).isNotEqualTo(2);
        return String.join(" ", plan.json().path("workloads").findValuesAsText("status"));
    }

    private static String changed(String text, String from, String to) {
        assertThat(text).contains(from);
        return text.replace(from, to);
    }

    private static String job(String spec) {
        return "apiVersion: ray.io/v1\nkind: RayJob\nmetadata: {name: j}\nspec:\n  clusterSelector: {ray.io/cluster: c}\n  "
                + spec.replace("\\n", "\n  ") + "\n";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "${N}",
                "$N",
                "${N:-2}",
                "{{ N }}",
                "{{N|int}}",
                "{{ N | default(2) }}",
                "{{ .N }}",
                "<N>",
                "__N__",
                "{N}",
                "$(N)",
                "${N * 1}"
            })
    void fillsEachStyle(String placeholder) {
        repo.write("c.yaml", changed(CLUSTER, "maxReplicas: 2", "maxReplicas: " + placeholder));
        assertThat(statuses(repo.berth("plan c.yaml work.yaml --json --var N=3")))
                .isEqualTo("placed placed scale_up infeasible");
        assertThat(statuses(repo.berth("plan c.yaml work.yaml --json")))
                .isEqualTo(
                        placeholder.contains("2")
                                ? "placed placed infeasible infeasible"
                                : "placed placed unknown infeasible");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            image: mine       | image: ${IMAGE}            | placed placed infeasible infeasible
            name: demo        | name: <CLUSTER NAME>       | placed placed infeasible infeasible
            groupName: gpu    | groupName: g-${SUFFIX}     | placed placed infeasible infeasible
            {cpu: 4}          | {cpu: ${REQUEST}}          | placed placed infeasible infeasible
            memory: 32Gi      | memory: ${GB}Gi            | placed placed infeasible infeasible
            eplicas: 2        | eplicas: NUM_WORKERS       | placed unknown unknown infeasible
            gpu: 1            | gpu: @CARDS@               | placed unknown unknown infeasible
            tier: gold        | tier: {{ tier }}           | placed unknown infeasible infeasible
            tier: gold        | ${KEY}: gold               | placed unknown infeasible infeasible
            Autoscaling: true | Autoscaling: ${SCALES}     | placed placed unknown infeasible
            """)
    void leavesUnknownWhatItCouldAffect(String from, String to, String expected) {
        Cli.Run plan = repo.write("c.yaml", changed(CLUSTER, from, to)).berth("plan c.yaml work.yaml --json");
        assertThat(statuses(plan)).isEqualTo(expected);
        assertThat(plan.json().findValuesAsText("missing"))
                .allMatch(line -> line.contains("`--var`") && line.contains("`variables`"));
    }

    @Test
    void decidesJinjaDirectivesOrPlansWhatAllBranchesShare() {
        repo.write(
                "c.yaml.j2",
                changed(
                                CLUSTER,
                                "  - groupName: gpu",
                                "  {% for size in sizes | default([]) %}\n  - groupName: t{{ loop.index }}\n    minReplicas: 0\n    maxReplicas: 1\n    rayStartParams: {}\n"
                                        + "    template: {spec: {containers: [{resources: {limits: {cpu: 1, google.com/tpu: {{ size }}}}}]}}\n  {% endfor %}\n  {%- if gpus and env != 'dev' %}\n  - groupName: gpu")
                        + "  {% endif %}\n");
        assertThat(statuses(repo.berth("plan c.yaml.j2 work.yaml --json")))
                .isEqualTo("placed unknown unknown infeasible");
        assertThat(statuses(repo.berth("plan c.yaml.j2 work.yaml --json --var gpus=false --var sizes=[1,4]")))
                .isEqualTo("placed infeasible infeasible scale_up");
        assertThat(statuses(repo.berth("plan c.yaml.j2 work.yaml --json --var gpus=true --var env=prod")))
                .isEqualTo("placed placed infeasible infeasible");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            c.yaml.j2    | {% if big %} | {% else %} | {% endif %}
            c.yaml.tftpl | %{ if big }  | %{ else }  | %{ endif }
            c.yaml.mako  | % if big:    | % else:    | % endif
            """)
    void doesNotPickABranch(String file, String opening, String otherwise, String closing) {
        repo.write(
                file,
                changed(
                        CLUSTER,
                        "    maxReplicas: 2",
                        String.join("\n", opening, "    maxReplicas: 3", otherwise, "    maxReplicas: 2", closing)));
        assertThat(statuses(repo.berth("plan " + file + " work.yaml --json")))
                .isEqualTo("placed placed unknown infeasible");
        assertThat(statuses(repo.berth("plan " + file + " work.yaml --json --var big=true")))
                .isEqualTo("placed placed scale_up infeasible");
        assertThat(statuses(repo.berth("plan " + file + " work.yaml --json --var big=false")))
                .isEqualTo("placed placed infeasible infeasible");
    }

    @Test
    void aPlaceholderOnALineOfItsOwnMayAddGroups() {
        assertThat(statuses(repo.write("c.yaml", CLUSTER + "  ${MORE}\n").berth("plan c.yaml work.yaml --json")))
                .isEqualTo("placed placed unknown unknown");
        assertThat(statuses(repo.write(
                                "c.yaml",
                                changed(CLUSTER, "        containers:", "        ${TOLERATIONS}\n        containers:"))
                        .berth("plan c.yaml work.yaml --json")))
                .isEqualTo("placed placed infeasible infeasible");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            num_replicas: 2 | num_replicas: ${N}                                          | unknown
            num_gpus: 1     | num_gpus: {{ gpus }}                                        | unknown
            num_gpus: 1     | num_gpus: 1, label_selector: {tier: $TIER}                  | unknown
            num_cpus: 1, num_gpus: 1 | num_cpus: ${CPUS}, num_gpus: 2                     | infeasible
            num_replicas: 2 | autoscaling_config: {min_replicas: 2, max_replicas: ${MAX}} | placed
            num_replicas: 2 | placement_group_bundles: [{CPU: 1, GPU: ${N}}]              | unknown
            num_replicas: 2 | user_config: {model: ${MODEL}}                              | placed
            """)
    void readsServeOptionsAloneAndEmbedded(String from, String to, String model) {
        String config = changed(SERVE, from, to);
        String service = "apiVersion: ray.io/v1\nkind: RayService\nspec:\n  serveConfigV2: |\n" + config.indent(4)
                + "  rayClusterConfig:\n"
                + CLUSTER.substring(CLUSTER.indexOf("  rayVersion")).indent(2);
        repo.write("serve.yaml", config).write("service.yaml", service);
        for (String files : List.of("plain.yaml serve.yaml", "service.yaml")) {
            assertThat(statuses(repo.berth("plan --json " + files))).isEqualTo("placed " + model);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            entrypoint: G=2; python fit.py --gpus $G                 |           | placed infeasible
            entrypoint: G=2; python fit.py --gpus ${G:-1}            |           | placed infeasible
            entrypoint: python fit.py --gpus ${G}                    | --var G=2 | placed infeasible
            entrypoint: python fit.py --gpus {{ g }}                 |           | placed unknown
            entrypoint: python fit.py --out "{{ bucket }}"           |           | placed placed
            entrypoint: ${COMMAND}                                   |           | unknown
            entrypoint: <COMMAND>                                    |           | unknown
            entrypoint: python fit.py\\nentrypointNumGpus: ${G}       |           | unknown placed
            entrypoint: python fit.py\\nruntimeEnvYAML: 'env_vars: {GPUS: "${G}"}' | | placed unknown
            entrypoint: python fit.py\\nruntimeEnvYAML: 'env_vars: {TOKEN: "${T}"}' | | placed placed
            """)
    void leavesTheShellItsOwnVariables(String spec, String flags, String expected) {
        Cli.Run plan = repo.write("job.yaml", job(spec))
                .berth("plan plain.yaml job.yaml --json" + (flags == null ? "" : " " + flags));
        assertThat(statuses(plan)).as(plan.out()).isEqualTo(expected);
    }

    @Test
    void aChatTemplateIsNoTemplateOfTheManifest() {
        repo.write(
                "serve.yaml",
                SERVE
                        + "    user_config:\n      chat_template: |\n        {% for m in messages %}{{ m.text }}{% endgeneration %}\n");
        assertThat(repo.berth("plan plain.yaml serve.yaml").status()).isZero();
    }

    @Test
    void readsALauncherFile() {
        repo.write("up.yaml", """
                cluster_name: ${NAME}
                max_workers: ${MOST}
                provider: {type: aws, region: <REGION>}
                head_node_type: headgroup
                available_node_types:
                  headgroup: {resources: {CPU: 2, memory: 1}}
                  gpu: {resources: {CPU: 8, GPU: 1, memory: 1}, labels: {tier: gold}, min_workers: 2, max_workers: 3}
                setup_commands:
                - echo ${HOME:-/root} $PATH
                """);
        assertThat(statuses(repo.berth("plan up.yaml work.yaml --json"))).isEqualTo("placed placed unknown infeasible");
        assertThat(statuses(repo.berth("plan up.yaml work.yaml --json --var MOST=3")))
                .isEqualTo("placed placed scale_up infeasible");
    }

    @Test
    void fixesOtherLinesAndNeverAFilledValue() {
        String withImage = changed(CLUSTER, "image: mine", "image: {{ image }}");
        repo.write("many.yaml", "workloads: [{name: w, kind: actor, num_gpus: 1, count: 3}]")
                .write("c.yaml.j2", withImage);
        assertThat(repo.berth("fix c.yaml.j2 many.yaml --write --var image=a-much-longer-name")
                        .status())
                .isZero();
        assertThat(folder.resolve("c.yaml.j2")).hasContent(changed(withImage, "maxReplicas: 2", "maxReplicas: 3"));

        String withMaximum = changed(CLUSTER, "maxReplicas: 2", "maxReplicas: ${N}");
        assertThat(repo.write("c.yaml", withMaximum)
                        .berth("fix c.yaml many.yaml --write --var N=2")
                        .status())
                .isEqualTo(1);
        assertThat(folder.resolve("c.yaml")).hasContent(withMaximum);
    }

    @Test
    void takesValuesFromTheRepositoryAndADiffSeesThemChange() {
        repo.write("infra/c.yaml.tpl", changed(CLUSTER, "maxReplicas: 2", "maxReplicas: ${most}"))
                .write(
                        "infra/main.tf",
                        "variable \"n\" {}\nresource \"kubectl_manifest\" \"c\" {\n  yaml_body = templatefile(\"${path.module}/c.yaml.tpl\", { most = var.n + 1 })\n}\n")
                .write("infra/terraform.tfvars", "n = 2\n")
                .write("prod.tfvars", "n = 1\n")
                .write(".env", "BASE=3\nexport most=\"${BASE}\" # hosts\n")
                .write("vars.yml", "base: 3\nmost: \"{{ base }}\"\n")
                .write("berth.yaml", """
                        version: 1
                        environments:
                          module: {files: [infra/c.yaml.tpl, work.yaml], variables_from: [infra/main.tf]}
                          input: {files: [infra/main.tf, work.yaml]}
                          dotenv: {files: [infra/c.yaml.tpl, work.yaml], variables_from: [.env]}
                          ansible: {files: [infra/c.yaml.tpl, work.yaml], variables_from: [vars.yml]}
                          prod: {files: [infra/c.yaml.tpl, work.yaml], variables_from: [infra/main.tf, prod.tfvars]}
                          own: {files: [infra/c.yaml.tpl, work.yaml], variables_from: [.env], variables: {most: 2}}
                        """);
        for (String environment : List.of("module", "input", "dotenv", "ansible", "prod", "own")) {
            assertThat(statuses(repo.berth("plan . --json --env " + environment)))
                    .as(environment)
                    .contains(environment.matches("prod|own") ? "placed infeasible infeasible" : "scale_up");
        }
        repo.commit().write("infra/terraform.tfvars", "n = 1\n");
        for (String environment : List.of("module", "input")) {
            assertThat(repo.berth("diff HEAD . --json --env " + environment)
                            .json()
                            .at("/workloads/0/after")
                            .asText())
                    .isEqualTo("infeasible");
        }
    }

    @Test
    void findingsPointAtTheLinesOfATerraformFile() {
        repo.write(
                        "heredoc.tf",
                        "resource \"kubectl_manifest\" \"c\" {\n  yaml_body = <<-YAML\n"
                                + changed(CLUSTER, "maxReplicas: 2", "maxReplica: ${1 + 1}")
                                        .indent(4) + "  YAML\n}\n")
                .write("objects/main.tf", """
                        resource "kubernetes_manifest" "job" {
                          manifest = {
                            apiVersion = "ray.io/v1"
                            kind       = "RayJob"
                            metadata   = { name = "j", namespace = kubernetes_namespace.ml.id }
                            spec = {
                              entrypoint        = "true"
                              entrypointNumGpus = 2
                            }
                          }
                        }
                        """);
        JsonNode findings =
                repo.berth("plan heredoc.tf objects/main.tf --json").json().path("findings");
        Map<String, Integer> lines = new HashMap<>();
        findings.forEach(finding ->
                lines.put(finding.path("rule").asText(), finding.path("line").asInt()));
        assertThat(lines).containsEntry("misspelt-key", 16).containsEntry("too-big", 7);
    }

    @Test
    void saysWhatWorkNeedsWhereThereIsNoCluster() {
        Cli.Run plan = repo.write("serve.yaml", SERVE).berth("plan serve.yaml");
        assertThat(plan.status()).isEqualTo(4);
        assertThat(plan.out())
                .contains("It needs 2 × (1 CPU, 1 GPU).", "the work needs 3 CPU, 2 GPU", "name a cluster", "0 errors");
    }

    @Test
    void plansTheLastValueOfAKeyThatIsGivenTwice() {
        Cli.Run plan = repo.write("c.yaml", changed(CLUSTER, "maxReplicas: 2", "maxReplicas: 2\n    maxReplicas: 3"))
                .berth("plan c.yaml work.yaml --json");
        assertThat(statuses(plan)).isEqualTo("placed placed scale_up infeasible");
        assertThat(plan.json().findValuesAsText("message"))
                .anyMatch(message -> message.contains("`maxReplicas` is given twice, first on line 14"));
        assertThat(repo.write("berth.yaml", "version: 1\nenvironments: {a: {}, a: {}}")
                        .berth("plan .")
                        .err())
                .contains("given twice");
    }

    @Test
    void aLabelInCapitalsIsNoPlaceholder() {
        repo.write("c.yaml", changed(CLUSTER, "tier: gold", "gpu: A100"))
                .write("w.yaml", "workloads: [{name: w, kind: actor, label_selector: {gpu: H100}}]");
        assertThat(statuses(repo.berth("plan c.yaml w.yaml --json"))).isEqualTo("infeasible");
    }

    @Test
    void readsASharedModuleForTheCallerThatIsGiven() {
        repo.write("modules/ray/c.yaml", changed(CLUSTER, "maxReplicas: 2", "maxReplicas: ${most}"))
                .write(
                        "modules/ray/main.tf",
                        "variable \"n\" { default = 2 }\nresource \"kubernetes_manifest\" \"c\" {\n  manifest = yamldecode(templatefile(\"${path.module}/c.yaml\", { most = var.n }))\n}\n")
                .write("dev/main.tf", "module \"ray\" { source = \"../modules/ray\" }\n")
                .write("prod/main.tf", "module \"ray\" {\n  source = \"../modules/ray\"\n  n = 3\n}\n")
                .write(
                        "berth.yaml",
                        "version: 1\nenvironments:\n  prod: {files: [modules/ray/c.yaml, work.yaml], variables_from: [prod/main.tf]}\n");
        assertThat(statuses(repo.berth("plan dev/main.tf work.yaml --json")))
                .isEqualTo("placed placed infeasible infeasible");
        assertThat(statuses(repo.berth("plan prod/main.tf work.yaml --json")))
                .isEqualTo("placed placed scale_up infeasible");
        assertThat(statuses(repo.berth("plan . --json"))).isEqualTo("placed placed scale_up infeasible");
        assertThat(statuses(repo.berth("plan modules/ray/main.tf work.yaml --json")))
                .isEqualTo("placed placed unknown infeasible");
    }

    @Test
    void fillsInNoSecret() {
        repo.write("job.yaml", job("entrypoint: python fit.py --out ${HF_TOKEN} --gpus ${G}"))
                .write(".env", "HF_TOKEN=hunter2\nG=1\n")
                .write(
                        "berth.yaml",
                        "version: 1\nenvironments:\n  a: {files: [plain.yaml, job.yaml], variables_from: [.env]}\n");
        assertThat(repo.berth("show .").out()).contains("--gpus 1").doesNotContain("hunter2");
        assertThat(repo.berth("plan .").status()).isZero();
    }

    @Test
    void everyCommandLeavesSuchWorkUnjudged() {
        repo.write("c.yaml", changed(CLUSTER, "eplicas: 2", "eplicas: ${N}"))
                .write(
                        "w.yaml",
                        "workloads: [{name: w, kind: actor, num_gpus: 1}]\nprices: [{node_type: gpu, per_hour: 1}, {node_type: headgroup, per_hour: 1}]");
        for (String command : List.of("plan", "check", "autoscale", "drill", "fix", "size")) {
            Cli.Run run = repo.berth(command + " c.yaml w.yaml");
            assertThat(run.status()).as(command + ": " + run.out() + run.err()).isEqualTo(4);
        }
        assertThat(statuses(repo.write(
                                "shown.yaml", repo.berth("show c.yaml w.yaml").out())
                        .berth("plan shown.yaml --json")))
                .isEqualTo("unknown");
    }

    @Test
    void aModelsShapeAffectsThatModelAlone() {
        repo.write("llm.yaml", """
                applications:
                - import_path: ray.serve.llm:build_openai_app
                  args:
                    llm_configs:
                    - {model_loading_config: {model_id: a, model_source: "${BUCKET}"}, engine_kwargs: {max_model_len: ${LENGTH}}}
                    - model_loading_config: {model_id: b}
                      engine_kwargs: {tensor_parallel_size: ${TP}}
                """);
        assertThat(statuses(repo.berth("plan plain.yaml llm.yaml --json"))).isEqualTo("placed unknown placed");
    }

    @Test
    void aWholeServeConfigThatIsNotFilledInDoesNotPass() {
        for (String config : List.of(
                " ${CONFIG}",
                " |\n    {{ config }}",
                " |\n{{ config | indent(4) }}",
                " |\n    applications:\n    ${APPLICATIONS}")) {
            repo.write(
                    "s.yaml",
                    "apiVersion: ray.io/v1\nkind: RayService\nspec:\n  serveConfigV2:" + config
                            + "\n  rayClusterConfig:\n"
                            + CLUSTER.substring(CLUSTER.indexOf("  rayVersion")).indent(2));
            assertThat(statuses(repo.berth("plan s.yaml --json"))).as(config).isEqualTo("unknown");
        }
    }
}
