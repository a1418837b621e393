package dev.berth.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.berth.app.live.http.Json;
import dev.berth.engine.format.ScenarioReader;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.kind.SchemaKey;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import dev.berth.resources.EmbeddedResources;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaTest {
    private static final JsonNode TREE =
            Json.parse(dev.berth.engine.format.scenario.ScenarioSchema.json()).orElseThrow();
    private static final Schema SCHEMA = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(dev.berth.engine.format.scenario.ScenarioSchema.json());

    @Test
    void hasExactlyTheKeysThatTheReaderTakes() {
        assertThat(TREE.at("/properties/workloads/items/oneOf")
                        .valueStream()
                        .map(kind -> kind.path("properties")
                                .propertyStream()
                                .map(Map.Entry::getKey)
                                .toList()))
                .containsExactlyElementsOf(WorkloadKinds.ALL.stream()
                        .map(kind -> SchemaKey.names(kind.keys()))
                        .toList());
    }

    @Test
    void acceptsWhatShowPrints(@TempDir Path folder) {
        Cli cli = new Cli(folder);
        EmbeddedResources.EXAMPLES.forEach(example -> assertThat(SCHEMA.validate(
                        cli.run("show", "--json", cli.example(example.id())).out(), InputFormat.JSON))
                .as(example.id())
                .isEmpty());
    }

    @Test
    void acceptsEveryRecordedScenarioThatRayAccepts() {
        List<JsonNode> valid = Stream.of("options", "autoscale", "serve-pack")
                .flatMap(corpus ->
                        Cli.resource("conformance/" + corpus + ".jsonl").lines())
                .map(line -> Json.parse(line).orElseThrow())
                .filter(each -> each.at("/expect/valid").asBoolean(true))
                .toList();
        assertThat(valid)
                .hasSizeGreaterThan(500)
                .allSatisfy(
                        each -> assertThat(SCHEMA.validate(each.path("input").toString(), InputFormat.JSON))
                                .as(each.path("id").asText())
                                .isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'workload': []}",
                "{'workloads': [{'name': 'w', 'kind': 'task', 'bundles': []}]}",
                "{'workloads': [{'name': 'w', 'kind': 'task', 'count': -1}]}",
                "{'cluster': {'nodes': [{'resources': {'CPU': 'lots'}}]}}"
            })
    void refusesWhatTheReaderRefuses(String text) {
        assertThat(SCHEMA.validate(text.replace('\'', '"'), InputFormat.JSON)).isNotEmpty();
        assertThatThrownBy(() -> ScenarioReader.read(List.of(new SourceText("", text)), FileResolver.NONE))
                .isInstanceOf(InputException.class);
    }
}
