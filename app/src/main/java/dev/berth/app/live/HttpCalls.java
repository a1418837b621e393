package dev.berth.app.live;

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

/** What every exchange with a server has in common. */
final class HttpCalls {
    static final int MAX_RESPONSE_BYTES = 128 << 20;

    private HttpCalls() {}

    /** It follows no redirect, so a token reaches no other host. */
    static OkHttpClient.Builder clientBuilder(Duration timeout) {
        return new OkHttpClient.Builder()
                .followRedirects(false)
                .connectTimeout(Duration.ofSeconds(10))
                .readTimeout(timeout)
                .callTimeout(timeout);
    }

    /** A body that OkHttp does not send again when the answer is lost. */
    static RequestBody oneShotBody(JsonNode body, String type) {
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

    static String readBody(Response response, String server) throws IOException {
        BufferedSource source = response.body().source();
        if (response.body().contentLength() > MAX_RESPONSE_BYTES || source.request(MAX_RESPONSE_BYTES + 1L)) {
            throw new ClusterException(
                    server + " answered " + response.request().url().encodedPath() + " with more than "
                            + (MAX_RESPONSE_BYTES >> 20) + " MiB, the most that Berth reads.");
        }
        return source.readUtf8();
    }

    static void close(OkHttpClient client) {
        client.dispatcher().cancelAll();
        client.connectionPool().evictAll();
    }
}
