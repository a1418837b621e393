package dev.berth.engine.format.kind;

import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.workload.LiveWorkloadMetadata;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes the {@code about} mapping of a live workload, which holds its {@link LiveWorkloadMetadata}. */
public final class LiveMetadataKeys {
    static final SchemaKey ABOUT = SchemaKey.mapping(
            "about",
            Stream.of("id", "job", "submitter", "entrypoint", "since", "waiting_since")
                    .map(name -> SchemaKey.of(name, SchemaKey.TEXT))
                    .toList());

    private static final List<String> NAMES = SchemaKey.names(ABOUT.parts());

    private LiveMetadataKeys() {}

    static LiveWorkloadMetadata read(DocumentValue about) {
        about.allowOnly(NAMES);
        return new LiveWorkloadMetadata(
                about.textAt("id"),
                about.textAt("job"),
                about.textAt("submitter"),
                about.textAt("entrypoint"),
                timeAt(about, "since"),
                timeAt(about, "waiting_since"));
    }

    public static Map<String, Object> write(LiveWorkloadMetadata metadata) {
        return new MapBuilder()
                .put("id", metadata.id())
                .put("job", metadata.job())
                .put("submitter", metadata.submitter())
                .put("entrypoint", metadata.entrypoint())
                .put("since", text(metadata.since()))
                .put("waiting_since", text(metadata.waitingSince()))
                .map();
    }

    public static @Nullable Instant timeAt(DocumentValue owner, String key) {
        DocumentValue time = owner.get(key);
        try {
            return time == null ? null : Instant.parse(time.text());
        } catch (DateTimeParseException malformed) {
            throw owner.require(key).mustBe("a time with its zone, such as 2026-12-01T03:10:15Z");
        }
    }

    public static @Nullable String text(@Nullable Instant time) {
        return time == null ? null : time.toString();
    }
}
