package dev.berth.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.http.Json;
import java.net.InetAddress;
import java.util.Base64;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** An API server with the RayCluster `demo`, as captured from a real one, that takes Berth's JSON patches. */
public final class FakeKube implements AutoCloseable {
    public static final String CLUSTER = "/apis/ray.io/v1/namespaces/default/rayclusters/demo";

    public final FakeRay http = new FakeRay();
    public final ObjectNode cluster = (ObjectNode) FakeRay.captured("kube-raycluster");

    public FakeKube() {
        http.routes.put(CLUSTER, cluster);
        http.faults.put("PATCH", asked -> {
            JsonNode object = http.routes.get(asked.getUrl().encodedPath());
            if (asked.getUrl().queryParameter("dryRun") == null) {
                for (JsonNode operation : Json.parse(asked.getBody().utf8()).orElseThrow()) {
                    JsonPointer path =
                            JsonPointer.compile(operation.path("path").asText());
                    ObjectNode owner = (ObjectNode) object.at(path.head());
                    if (operation.has("value")) {
                        owner.set(path.last().getMatchingProperty(), operation.get("value"));
                    } else {
                        owner.remove(path.last().getMatchingProperty());
                    }
                }
            }
            return FakeRay.json(object);
        });
    }

    public static String config(String cluster, String user) {
        return "current-context: c\nclusters: [{name: k, cluster: {" + cluster + "}}]\nusers: [{name: u, user: {" + user
                + "}}]\ncontexts: [{name: c, context: {cluster: k, user: u}}]";
    }

    /** Starts with TLS, without which a client sends no credentials. Returns the fields of a kubeconfig's cluster. */
    public String startSecurely() {
        HeldCertificate own = new HeldCertificate.Builder()
                .addSubjectAlternativeName(InetAddress.getLoopbackAddress().getHostName())
                .build();
        http.server.useHttps(
                new HandshakeCertificates.Builder().heldCertificate(own).build().sslSocketFactory());
        return "server: '" + http.start().address() + "', certificate-authority-data: "
                + Base64.getEncoder().encodeToString(own.certificatePem().getBytes(UTF_8));
    }

    /** Starts, and becomes the user's current context. */
    public FakeKube startFor(Cli cli) {
        cli.file(".kube/config", config(startSecurely(), "token: kube-token"));
        return this;
    }

    @Override
    public void close() {
        http.close();
    }
}
