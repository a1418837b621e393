package dev.berth.engine.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.text.SourceText;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;

/** Reads the cases about KubeRay's operator, and writes its Deployment. */
public final class OperatorCases {
    public static final String ALL_GATES =
            "RayCronJob=true,RayClusterNetworkPolicy=true,GCSFaultToleranceEmbeddedStorage=true,RayClusterMTLS=true,RayClusterHistoryServer=true";

    private OperatorCases() {}

    /** Returns the cases of a file, each under its id. */
    public static Stream<Named<DocumentValue>> in(String file) throws IOException {
        try (InputStream stream = requireNonNull(OperatorCases.class.getResourceAsStream("/operator/" + file))) {
            return new String(stream.readAllBytes(), UTF_8)
                    .lines()
                    .map(line ->
                            DocumentParser.parse(new SourceText(file, line)).get(0))
                    .map(each -> Named.of(each.require("id").text(), each));
        }
    }

    /** Returns a value of a case as the text of a document. */
    public static String json(DocumentValue value) {
        if (value.isMapping()) {
            return value.entries().stream()
                    .map(entry -> "\"" + entry.key() + "\": " + json(entry))
                    .collect(joining(", ", "{", "}"));
        }
        if (value.isList()) {
            return value.items().stream().map(OperatorCases::json).collect(joining(", ", "[", "]"));
        }
        return value.isQuoted() ? "\"" + value.text().replace("\n", "\\n") + "\"" : value.text();
    }

    public static String operator(String tag, String gates) {
        return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: operator}, spec: {template: {spec: {containers: [{name: operator, image: 'kuberay/operator:"
                + tag + "', env: [], args: ['--feature-gates=" + gates + "']}]}}}}\n";
    }
}
