package dev.berth.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.berth.app.Repository;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ChartConsentJourneyTest extends ConsoleRobot {
    @Test
    void aRemoteChartIsFetchedOnceTheUserAgreesInADialog() throws IOException {
        Repository.needs("helm");
        Repository served = new Repository(cli.folder.resolve("served"))
                .write("ray/Chart.yaml", "{apiVersion: v2, name: ray, version: 1.0.0}")
                .write("ray/templates/cluster.yaml", """
                        apiVersion: ray.io/v1
                        kind: RayCluster
                        metadata: {name: demo}
                        spec: {headGroupSpec: {template: {spec: {containers: [{name: ray, resources: {limits: {cpu: 2, memory: 8Gi}}}]}}}}
                        """);
        served.run("helm", "package", "ray");
        served.run("helm", "repo", "index", ".");
        AtomicInteger requests = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            byte[] body = Files.readAllBytes(
                    served.root.resolve(exchange.getRequestURI().getPath().substring(1)));
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        try {
            String address = "http://127.0.0.1:" + server.getAddress().getPort();
            cli.environment.put("PATH", System.getenv("PATH"));
            cli.file("repo/work.yaml", "workloads: [{name: embed, kind: actor, num_cpus: 1}]");
            cli.file(
                    "repo/berth.yaml",
                    "environments: {dev: {files: [work.yaml], helm: {chart: ray, repository: '" + address + "'}}}");
            start();
            picked.add(cli.folder.resolve("repo"));
            act(Hand.KEYBOARD, "File", "Open Folder…");
            sees(".dialog", "Fetch a chart?", address);
            assertThat(requests).hasValue(0);

            press(Hand.MOUSE, "Fetch from this address");
            sees("#summary", "1 placed");
            assertThat(cli.run("chart").out()).contains("ray 1.0.0", "allowed: " + address);
        } finally {
            server.stop(0);
        }
    }
}
