package dev.berth.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.Cli;
import dev.berth.app.live.http.Json;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CostCommandsTest {
    private static final String CLUSTER = """
            cluster:
              node_types:
                big: {resources: {CPU: 8, GPU: 1}, labels: {zone: a, ray.io/accelerator-type: L4}, max_workers: 4}
                small: {resources: {CPU: 4, GPU: 1}, labels: {zone: b, ray.io/accelerator-type: T4}, max_workers: 4}
            workloads:
              - {name: w, kind: actor, count: 2, num_cpus: 4, num_gpus: 1, label_selector: {zone: a}}
            """;
    private static final String PRICES = "node_type,per_hour\nbig,3.5\nsmall,1\n";

    private Cli cli;
    private String cluster;

    @BeforeEach
    void makeFolder(@TempDir Path folder) {
        cli = new Cli(folder);
        cluster = cli.file("cluster.yaml", CLUSTER);
    }

    private JsonNode json(String prices, String... command) {
        return Json.parse(cli.run(Stream.concat(
                                        Stream.of(command),
                                        Stream.of(cluster, "--json", "--prices", cli.file("prices.csv", prices)))
                                .toArray(String[]::new))
                        .out())
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                PRICES,
                "node_type;per_hour\nbig;3,5\nsmall;1\nTotal;4,5\n",
                "sep=;\r\nnode_type;per_hour;note\r\nbig;3,500;a, b, c\r\nsmall;0,25;\r\n",
                "node_type\tper_hour\nbig\t3.5\nTOTAL\t=SUM(B2:B2)\n",
                "node_type,per_hour\nbig,\"3,5\"\ntotal,3.5\n",
                "label_selector;per_hour\nzone=in(a,c);3,5\nzone=b;1.234,5\nTotal;9\n",
                "\uFEFF\"Node Type\",\"Per Hour\",note\r\n\"big\", 3.50 ,\"a, b\"\r\n,,\r\n\r\n",
                "label_selector,per_hour\r\"zone=in(a,c)\",3.5",
                "InstanceType,AcceleratorName,AcceleratorCount,Price,SpotPrice,Region\ng6,L4,1.0,3.5,1.1,east\ng6x,L4,4.0,9,,east\n,L4,1.0,0.5,,east\n"
            })
    void aCsvGivesTheSamePricesHoweverItIsSaved(String prices) {
        assertThat(json(prices, "plan").at("/cost/per_hour").asDouble()).isEqualTo(7);
        assertThat(json(prices, "show").path("prices").toString()).doesNotContainIgnoringCase("total");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            node_type;per_hour/big;3.500   | 2 | thousands
            node_type,per_hour/big,3,5     | 2 | more cells
            node_type,per_hour//big,"3,500" | 3 | thousands
            node_type,per_hour/a,1/big,$3  | 3 | no currency
            node_type,per_hour/big,        | 2 | plain number
            big,3.5                        | 1 | headings
            """)
    void anAmbiguousCsvIsRefusedWithItsCause(String prices, int line, String cause) {
        JsonNode refusal = json(prices.replace('/', '\n'), "plan");
        assertThat(refusal.path("error").asText()).contains(cause);
        assertThat(refusal.path("line").asInt()).isEqualTo(line);
    }

    @Test
    void aTypeWithoutAPriceIsNotFree() {
        String partial = "node_type,per_hour\nsmall,1\n";
        assertThat(json(partial, "plan").at("/cost/unpriced/0").asText()).isEqualTo("big");
        assertThat(json(partial, "plan", "--budget", "9").at("/findings/0/rule").asText())
                .isEqualTo("over-budget");
        assertThat(json(partial, "size").path("error").asText()).contains("none for `big`");
    }

    @Test
    void theCostAtTheLimitsCountsEachHostOfASliceOnce() {
        cli.file("cluster.yaml", CLUSTER.replace("L4}, max_workers: 4", "L4}, max_workers: 4, hosts_per_launch: 2"));
        assertThat(json(PRICES, "plan").at("/cost/at_limits").asDouble()).isEqualTo(4 * 3.5 + 4 * 1);
    }

    @Test
    void aDearerPlanFailsItsBudget() {
        assertThat(json(PRICES, "plan", "--budget", "7").path("findings")).isEmpty();
        assertThat(json(PRICES, "plan", "--budget", "6.99")
                        .at("/findings/0/severity")
                        .asText())
                .isEqualTo("error");
    }

    @Test
    void aDrillNamesTheSinglePointOfFailureAndItsCure() {
        JsonNode worst = json(PRICES, "drill", "--by", "zone").at("/failures/0");
        assertThat(worst.at("/outage/zone").asText() + worst.path("stops")).isEqualTo("a[\"w\"]");
        assertThat(worst.at("/cures/0").asText()).contains("zone: in(a,b)");
        assertThat(json(PRICES, "plan", "--outage", "zone=a").path("launch")).isEmpty();
    }

    @Test
    void sizeWritesTheCheapestLimitsThatSurvive() {
        cli.file("cluster.yaml", CLUSTER.replace(", label_selector: {zone: a}", ""));
        assertThat(json(PRICES, "size", "--quota", "small=1").path("per_hour").asDouble())
                .isEqualTo(4.5);
        assertThat(json(PRICES, "size", "--survive", "zone", "--write")
                        .path("per_hour")
                        .asDouble())
                .isEqualTo(2);
        assertThat(json(PRICES, "plan").at("/cost/per_hour").asDouble()).isEqualTo(2);
        assertThat(json(PRICES, "drill", "--by", "zone").findValues("stops")).allMatch(JsonNode::isEmpty);
    }
}
