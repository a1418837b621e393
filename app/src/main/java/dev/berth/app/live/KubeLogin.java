package dev.berth.app.live;

import static dev.berth.engine.wording.Words.code;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import okhttp3.Credentials;
import okhttp3.Headers;

/** What a kubeconfig's user shows to the server, and until when that holds. */
record KubeLogin(Headers headers, Optional<String> certificate, Optional<String> key, Instant expires) {
    /** As often as kubectl reads a {@code tokenFile} again. */
    private static final Duration FILES_LAST = Duration.ofMinutes(1);

    static KubeLogin of(KubeConfig config, Map<String, String> environment, Duration timeout) {
        KubeConfig.Section user = config.user();
        refuseUnsupported(user, "as-user-extra");
        if (!config.server().isHttps()) {
            // Anyone on the way could read a credential. Like kubectl, read none and run no plugin.
            return new KubeLogin(headers(user, Optional.empty()), Optional.empty(), Optional.empty(), Instant.MAX);
        }
        refuseUnsupported(user, "auth-provider");
        Optional<String> token = user.contentOf("tokenFile").or(() -> user.text("token"));
        Optional<String> basic = user.text("username")
                .map(name -> Credentials.basic(name, user.text("password").orElse(""), UTF_8));
        Optional<String> certificate = user.pem("client-certificate");
        Optional<String> key = user.pem("client-key");
        Instant expires = Instant.now().plus(FILES_LAST);
        if (user.fields().hasNonNull("exec") && token.isEmpty() && basic.isEmpty() && certificate.isEmpty()) {
            KubeConfig.Section given = ExecPlugin.run(config, environment, timeout);
            token = given.text("token");
            certificate = given.text("clientCertificateData");
            key = given.text("clientKeyData");
            try {
                expires = given.text("expirationTimestamp").map(Instant::parse).orElse(Instant.MAX);
            } catch (DateTimeParseException odd) {
                throw user.refuse("The `exec` plugin's `expirationTimestamp` is no time.");
            }
        }
        Optional<String> authorization =
                token.map(text -> "Bearer " + text.strip()).or(() -> basic);
        return new KubeLogin(headers(user, authorization), certificate, key, expires);
    }

    private static void refuseUnsupported(KubeConfig.Section user, String key) {
        if (!user.fields().path(key).isEmpty()) {
            throw user.unsupported(code(key));
        }
    }

    private static Headers headers(KubeConfig.Section user, Optional<String> authorization) {
        Headers.Builder headers = new Headers.Builder();
        BiConsumer<String, String> add = (name, value) -> {
            if (value.chars().anyMatch(Character::isISOControl)) {
                throw user.refuse("The user's value for the header " + name + " has a control character.");
            }
            headers.addUnsafeNonAscii(name, value);
        };
        authorization.ifPresent(value -> add.accept("Authorization", value));
        user.text("as").ifPresent(name -> add.accept("Impersonate-User", name));
        user.text("as-uid").ifPresent(uid -> add.accept("Impersonate-Uid", uid));
        user.fields().path("as-groups").forEach(group -> add.accept("Impersonate-Group", group.asText()));
        return headers.build();
    }

    @Override
    public String toString() {
        return "a login until " + expires;
    }
}
