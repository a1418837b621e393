package dev.berth.app.live.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.Cli;
import dev.berth.app.FakeKube;
import dev.berth.app.FakeRay;
import dev.berth.app.live.dashboard.DashboardClient;
import dev.berth.app.live.http.Json;
import dev.berth.service.live.ConnectionSettings;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.RecordedRequest;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeConfigTest {
    private static final String CREDENTIAL =
            "{\"apiVersion\": \"client.authentication.k8s.io/v1\", \"kind\": \"ExecCredential\", \"status\": {%s}}";
    private static final String PLUGIN =
            "exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin, args: [one], env: [{name: WHO, value: me}], provideClusterInfo: true}";

    private final FakeKube kube = new FakeKube();
    private Cli cli;

    @BeforeEach
    void start(@TempDir Path folder) {
        cli = new Cli(folder);
    }

    @AfterEach
    void stop() {
        kube.close();
    }

    private String server() {
        return kube.startSecurely();
    }

    private String serverAsItIs() {
        return "server: '" + kube.http.start().address() + "'";
    }

    private Cli.Run show(String... flags) {
        return cli.run(Stream.concat(Stream.of("show", "--raycluster", "demo"), Stream.of(flags))
                .toArray(String[]::new));
    }

    private Cli.Run showWith(String cluster, String user) {
        cli.file(".kube/config", FakeKube.config(cluster, user));
        return show();
    }

    /** Returns the values of a header, which every request must have alike. */
    private List<String> sent(String header) {
        List<List<String>> kinds = kube.http.requests.stream()
                .map(asked -> asked.getHeaders().values(header))
                .distinct()
                .toList();
        assertThat(kinds).hasSizeLessThan(2);
        return kinds.stream().flatMap(List::stream).toList();
    }

    private void plugin(String script) {
        assertThat(new File(cli.file(".kube/plugin", "#!/bin/sh\n" + script)).setExecutable(true))
                .isTrue();
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    @Test
    void anEmptyVariableMeansTheUsualFile() {
        cli.environment.put("KUBECONFIG", "");
        assertThat(showWith(server(), "token: t").status()).isZero();
    }

    @Test
    void theFirstCurrentContextCountsEvenIfItIsStale() {
        cli.environment.put(
                "KUBECONFIG",
                String.join(
                        File.pathSeparator,
                        "absent",
                        cli.file("a", "current-context: gone"),
                        cli.file("b", FakeKube.config(server(), "token: t"))));
        assertThat(show().err()).contains("no context `gone`");
        assertThat(kube.http.requests).isEmpty();
        cli.file("a", "users: [{name: u, user: {token: first}}]");
        assertThat(show().status()).isZero();
        assertThat(sent("Authorization")).containsExactly("Bearer first");
    }

    @Test
    void readsATokenFileBesideTheConfigAndImpersonates() {
        cli.file(".kube/token", "from-file\n");
        assertThat(showWith(server(), "token: older, tokenFile: token, as: jo, as-groups: [a, b]")
                        .status())
                .isZero();
        assertThat(sent("Authorization")).containsExactly("Bearer from-file");
        assertThat(sent("Impersonate-User")).containsExactly("jo");
        assertThat(sent("Impersonate-Group")).containsExactly("a", "b");
    }

    @Test
    void goesThroughTheProxy() {
        try (FakeRay proxy = new FakeRay().start()) {
            proxy.faults.put("GET", asked -> FakeRay.json(kube.cluster));
            assertThat(showWith(serverAsItIs() + ", proxy-url: '" + proxy.address() + "'", "")
                            .status())
                    .isZero();
            assertThat(proxy.requests)
                    .extracting(RecordedRequest::getTarget)
                    .startsWith(kube.http.address() + FakeKube.CLUSTER)
                    .allMatch(target -> target.startsWith(kube.http.address()));
            assertThat(kube.http.requests).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PKCS8", "RSA", "EC"})
    void checksTheServersNameAndShowsAClientCertificate(String form) {
        HeldCertificate server = new HeldCertificate.Builder()
                .addSubjectAlternativeName("api.test")
                .build();
        HeldCertificate client =
                (form.equals("RSA") ? new HeldCertificate.Builder().rsa2048() : new HeldCertificate.Builder()).build();
        byte[] pkcs8 = client.keyPair().getPrivate().getEncoded();
        String key = switch (form) {
            case "RSA" -> client.privateKeyPkcs1Pem();
            // As OpenSSL writes it: the curve, then a SEC 1 key of the 32 secret bytes and P-256's identifier.
            case "EC" ->
                "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n-----BEGIN EC PRIVATE KEY-----\n"
                        + Base64.getEncoder()
                                .encodeToString(HexFormat.of()
                                        .parseHex("30310201010420"
                                                + HexFormat.of().formatHex(pkcs8, 35, 67) + "a00a06082a8648ce3d030107"))
                        + "\n-----END EC PRIVATE KEY-----";
            default -> client.privateKeyPkcs8Pem();
        };
        kube.http.server.useHttps(new HandshakeCertificates.Builder()
                .heldCertificate(server)
                .addTrustedCertificate(client.certificate())
                .build()
                .sslSocketFactory());
        kube.http.server.requireClientAuth();
        cli.file(".kube/ca.pem", server.certificatePem());
        String address = serverAsItIs();
        String user =
                "client-certificate-data: " + base64(client.certificatePem()) + ", client-key-data: " + base64(key);
        assertThat(showWith(address + ", certificate-authority: ca.pem", user).err())
                .contains("No secure connection");
        assertThat(showWith(address + ", tls-server-name: api.test", user).err())
                .contains("No secure connection");
        assertThat(showWith(address + ", certificate-authority: ca.pem, tls-server-name: api.test", user)
                        .status())
                .isZero();
        assertThat(kube.http.requests.get(0).getHandshakeServerNames()).containsExactly("api.test");
        assertThat(showWith(address + ", insecure-skip-tls-verify: true", user).status())
                .isZero();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aPluginMayWriteToStandardErrorAndIsToldOfTheCluster() throws IOException {
        plugin("echo 'a plugin warns' >&2\necho \"$KUBERNETES_EXEC_INFO\" >\"$HOME/info\"\necho '"
                + CREDENTIAL.formatted("\"token\": \"'$1-$WHO'\"") + "'");
        assertThat(showWith(server(), PLUGIN).status()).isZero();
        assertThat(sent("Authorization")).containsExactly("Bearer one-me");
        JsonNode info = Json.parse(Files.readString(cli.folder.resolve("info"))).orElseThrow();
        assertThat(info.withObject("/spec/cluster").remove("certificate-authority-data"))
                .isNotNull();
        assertThat(Json.parse(
                        "{\"kind\": \"ExecCredential\", \"apiVersion\": \"client.authentication.k8s.io/v1\", \"spec\": {\"interactive\": false, \"cluster\": {\"server\": \""
                                + kube.http.address() + "\"}}}"))
                .contains(info);
    }

    @ParameterizedTest
    @CsvSource({"2001-01-01T00:00:00Z, 2", "2999-01-01T00:00:00+02:00, 1"})
    @DisabledOnOs(OS.WINDOWS)
    void aPluginRunsAgainOnceItsTokenHasExpired(String expiry, int runs) {
        plugin("echo '" + CREDENTIAL.formatted("\"token\": \"'$$'\", \"expirationTimestamp\": \"" + expiry + "\"")
                + "'");
        cli.file(".kube/config", FakeKube.config(server(), PLUGIN));
        try (KubeRayClient kubernetes = new KubeRayClient(
                new ConnectionSettings("", "", "", false, false, null, null, null, null),
                cli.environment,
                DashboardClient.TIMEOUT)) {
            kubernetes.get(KubeRayClient.CLUSTERS, "demo");
            kubernetes.get(KubeRayClient.CLUSTERS, "demo");
        }
        assertThat(kube.http.requests.stream()
                        .map(asked -> asked.getHeaders().get("Authorization"))
                        .distinct())
                .hasSize(runs);
    }

    @ParameterizedTest
    @CsvSource({
        "exit 7, 60, exit status is 7",
        "echo s3cret, 60, no ExecCredential",
        "exec yes s3cret, 60, more than 1 MiB",
        "exec sleep 600, 1, did not finish within 1 s"
    })
    @DisabledOnOs(OS.WINDOWS)
    void aPluginThatFailsIsNamedAndNothingIsSent(String script, String timeout, String message) {
        plugin(script);
        cli.file(".kube/config", FakeKube.config(server(), PLUGIN));
        Cli.Run run = show("--timeout", timeout);
        assertThat(run.status() + run.all())
                .startsWith("3")
                .contains("`./plugin`", message)
                .doesNotContain("s3cret");
        assertThat(kube.http.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        a: b                                   | auth-provider: {name: oidc, config: {t: s3cret}} | `auth-provider`
        a: b                                   | as: jo, as-user-extra: {k: [v]}                  | `as-user-extra`
        a: b                                   | exec: {command: x, interactiveMode: Always}      | `interactiveMode: Always`
        proxy-url: "https://127.0.0.1:1"       | token: s3cret                                    | `proxy-url`
        proxy-url: "socks5://a:s3cret@[::1]"   | token: s3cret                                    | `proxy-url`
        a: b                                   | token: "s3cret\\nX: y"                           | control character
        a: b                                   | token: [s3cret                                   | cannot be read
        """)
    void refusesByNameAndQuotesNoSecret(String cluster, String user, String message) {
        Cli.Run run = showWith(server() + ", " + cluster, user);
        assertThat(run.status() + run.all()).startsWith("2").contains(message).doesNotContain("s3cret");
        assertThat(kube.http.requests).isEmpty();
    }

    @Test
    void aReplyPastTheLimitIsRefusedUnread() {
        kube.http.faults.put(
                "GET",
                asked -> new MockResponse.Builder()
                        .setHeader("Content-Length", 3L << 30)
                        .build());
        assertThat(showWith(server(), "").err()).contains("more than 128 MiB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"token: s3cret", "tokenFile: token", "username: jo, password: s3cret", PLUGIN})
    @DisabledOnOs(OS.WINDOWS)
    void anHttpServerGetsNoCredentialsAndNoPluginRunsForIt(String user) {
        cli.file(".kube/token", "s3cret");
        plugin("touch \"$HOME/ran\"\necho '" + CREDENTIAL.formatted("\"token\": \"s3cret\"") + "'");
        assertThat(showWith(serverAsItIs(), user + ", as: jo").status()).isZero();
        assertThat(sent("Authorization")).isEmpty();
        assertThat(sent("Impersonate-User")).containsExactly("jo");
        assertThat(cli.folder.resolve("ran")).doesNotExist();

        kube.http.faults.put("GET", asked -> FakeRay.answer(401, "application/json", "{}"));
        Cli.Run refused = show();
        assertThat(refused.status() + refused.err()).startsWith("3").contains("No credentials are sent to an http://");
    }

    @Test
    void aContextThatIsMissingNeverFallsBackOnTheCurrentOne() {
        cli.file(".kube/config", FakeKube.config(server(), "token: t"));
        Cli.Run run = show("--context", "other");
        assertThat(run.status() + run.err()).startsWith("2").contains("no context `other`");
        assertThat(kube.http.requests).isEmpty();
    }

    @Test
    void passesOverAFileOfCommentsAndTakesExtensions() {
        String extension = ", extensions: [{name: cluster_info, extension: {provider: minikube, version: v1}}]";
        cli.environment.put(
                "KUBECONFIG",
                cli.file("a", "# nothing yet\n")
                        + File.pathSeparator
                        + cli.file("b", FakeKube.config(server() + extension, "token: t")));
        assertThat(show().status()).isZero();
    }

    @Test
    void trustsTheClustersAuthorityAndNoOther() {
        cli.file(".kube/config", FakeKube.config(server(), "token: t"));
        KubeSession session =
                KubeSession.open(KubeContext.load(cli.environment, null), cli.environment, DashboardClient.TIMEOUT);
        assertThat(session.client().x509TrustManager().getAcceptedIssuers()).hasSize(1);
    }

    @Test
    void followsNoRedirect() {
        kube.http.faults.put(
                "GET",
                asked -> new MockResponse.Builder()
                        .code(307)
                        .addHeader("Location", kube.http.address() + "/elsewhere")
                        .build());
        assertThat(showWith(server(), "token: t").err()).contains("answered 307");
        assertThat(kube.http.requests).hasSize(1);
    }

    /** Only builds the client, so no host here is looked up or dialled. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        https://10.0.0.1    | HTTPS_PROXY | 127.0.0.1:3128        |                       | 3128
        https://10.0.0.1    | https_proxy | http://a:b@127.0.0.1  | ,other.test, a_b      | 80
        https://10.0.0.1    | HTTPS_PROXY | socks5://127.0.0.1    |                       | 1080
        https://10.0.0.1    | HTTP_PROXY  | http://127.0.0.1:3128 |                       | 0
        http://10.0.0.1     | HTTP_PROXY  | http://127.0.0.1:3128 |                       | 3128
        https://10.0.0.1    | HTTPS_PROXY | http://127.0.0.1:3128 | a.test, 10.0.0.0/8    | 0
        https://10.0.0.1    | HTTPS_PROXY | http://127.0.0.1:3128 | *                     | 0
        https://k.corp.test | HTTPS_PROXY | http://127.0.0.1:3128 | *.corp.test           | 0
        https://k.test:6443 | HTTPS_PROXY | http://127.0.0.1:3128 | k.test:6443           | 0
        https://127.0.0.1   | HTTPS_PROXY | http://127.0.0.1:3128 |                       | 0
        """)
    void choosesTheProxyAsKubectlDoes(String server, String variable, String proxy, String noProxy, int port) {
        cli.file(".kube/config", FakeKube.config("server: '" + server + "'", ""));
        cli.environment.put(variable, proxy);
        cli.environment.put("NO_PROXY", noProxy == null ? "" : noProxy);
        Proxy chosen = KubeSession.open(
                        KubeContext.load(cli.environment, null), cli.environment, DashboardClient.TIMEOUT)
                .client()
                .proxy();
        assertThat(chosen != null && chosen.address() instanceof InetSocketAddress address ? address.getPort() : 0)
                .isEqualTo(port);
    }
}
