package dev.berth.app.live;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLSocketFactory;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.tls.HandshakeCertificates;

/** The TLS and proxy settings of a kubeconfig's cluster, as an HTTP client. */
final class KubeTransport {
    private KubeTransport() {}

    static OkHttpClient client(KubeConfig config, KubeLogin login, Duration timeout) {
        KubeConfig.Section cluster = config.cluster();
        String name = cluster.text("tls-server-name").orElse(config.server().host());
        boolean insecure = cluster.fields().path("insecure-skip-tls-verify").asBoolean();
        HandshakeCertificates.Builder builder = new HandshakeCertificates.Builder();
        Optional<String> authority = cluster.pem("certificate-authority");
        if (insecure && authority.isPresent()) {
            throw cluster.refuse(
                    "As kubectl does, Berth refuses `insecure-skip-tls-verify` beside a `certificate-authority`.");
        }
        try {
            if (authority.isPresent()) {
                Pem.certificates(authority.get()).forEach(builder::addTrustedCertificate);
            } else if (insecure) {
                builder.addPlatformTrustedCertificates().addInsecureHost(name);
            } else {
                builder.addPlatformTrustedCertificates();
            }
            if (login.certificate().isPresent()) {
                List<X509Certificate> chain =
                        Pem.certificates(login.certificate().get());
                builder.heldCertificate(
                        Pem.held(chain.get(0), login.key().orElse("")),
                        chain.stream().skip(1).toArray(X509Certificate[]::new));
            }
        } catch (GeneralSecurityException | IllegalArgumentException broken) {
            throw cluster.refuse(
                    "The context's `certificate-authority`, `client-certificate` or `client-key` is not plain PEM.");
        }
        HandshakeCertificates tls = builder.build();
        HostnameVerifier usual = HttpCalls.clientBuilder(timeout).build().hostnameVerifier();
        OkHttpClient.Builder client = HttpCalls.clientBuilder(timeout)
                .sslSocketFactory(new NamedSockets(tls.sslSocketFactory(), name), tls.trustManager())
                .hostnameVerifier((host, session) -> insecure || usual.verify(name, session));
        cluster.text("proxy-url").ifPresent(url -> client.proxy(proxy(url, cluster)));
        return client.build();
    }

    private static Proxy proxy(String url, KubeConfig.Section cluster) {
        boolean socks = url.startsWith("socks5://");
        HttpUrl proxy = HttpUrl.parse(url.replaceFirst("^socks5:", "http:"));
        if (proxy == null || proxy.isHttps() || !proxy.username().isEmpty()) {
            throw cluster.unsupported("a `proxy-url` other than http:// or socks5://, or one with a password");
        }
        return new Proxy(
                socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP,
                new InetSocketAddress(proxy.host(), socks && !url.matches(".*:\\d+/?") ? 1080 : proxy.port()));
    }

    /** Gives the server's name in the handshake, whatever address was dialled. OkHttp only ever wraps a connected socket. */
    private static final class NamedSockets extends SSLSocketFactory {
        private final SSLSocketFactory sockets;
        private final String name;

        NamedSockets(SSLSocketFactory sockets, String name) {
            this.sockets = sockets;
            this.name = name;
        }

        @Override
        public Socket createSocket(Socket connected, String host, int port, boolean autoClose) throws IOException {
            return sockets.createSocket(connected, name, port, autoClose);
        }

        @Override
        public Socket createSocket(String host, int port) throws IOException {
            return sockets.createSocket(host, port);
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
            return sockets.createSocket(host, port, local, localPort);
        }

        @Override
        public Socket createSocket(InetAddress host, int port) throws IOException {
            return sockets.createSocket(host, port);
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
            return sockets.createSocket(host, port, local, localPort);
        }

        @Override
        public String[] getDefaultCipherSuites() {
            return sockets.getDefaultCipherSuites();
        }

        @Override
        public String[] getSupportedCipherSuites() {
            return sockets.getSupportedCipherSuites();
        }
    }
}
