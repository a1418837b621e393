package dev.berth.app.live.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.service.live.ClusterException;
import java.io.IOException;
import java.time.Duration;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import okio.BufferedSource;

/**
 * The rules that requests to Ray and to Kubernetes share: timeouts, no redirects, a limit on the response's size, and
 * no repeated writes.
 */
public final class HttpSafeguards {
    public static final int MAX_RESPONSE_BYTES = 128 << 20;

    private HttpSafeguards() {}

    /** Sets the timeouts, and turns off redirects so that a token never reaches another host. */
    public static OkHttpClient.Builder withLimits(OkHttpClient.Builder client, Duration timeout) {
        return client.followRedirects(false)
                .connectTimeout(Duration.ofSeconds(10))
                .readTimeout(timeout)
                .callTimeout(timeout);
    }

    /**
     * Returns a request body that OkHttp never sends a second time, so a write whose response is lost is not repeated.
     */
    public static RequestBody oneShotBody(JsonNode body, String type) {
        byte[] bytes = body.toString().getBytes(UTF_8);
        return new RequestBody() {
            @Override
            public MediaType contentType() {
                return MediaType.get(type);
            }

            @Override
            public long contentLength() {
                return bytes.length;
            }

            @Override
            public void writeTo(BufferedSink sink) throws IOException {
                sink.write(bytes);
            }

            @Override
            public boolean isOneShot() {
                return true;
            }
        };
    }

    public static String readBody(Response response, String server) throws IOException {
        BufferedSource source = response.body().source();
        if (response.body().contentLength() > MAX_RESPONSE_BYTES || source.request(MAX_RESPONSE_BYTES + 1L)) {
            throw new ClusterException(
                    server + " answered " + response.request().url().encodedPath() + " with more than "
                            + (MAX_RESPONSE_BYTES >> 20) + " MiB, the most that Berth reads.");
        }
        return source.readUtf8();
    }

    public static void close(OkHttpClient client) {
        client.dispatcher().cancelAll();
        client.connectionPool().evictAll();
    }
}
