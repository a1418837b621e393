package dev.berth.app.live;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.app.store.DataFolder;
import dev.berth.app.store.LocalFiles;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentRewriter;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** The cluster and user of one context, found as kubectl finds them. No message quotes a value that may be a secret. */
record KubeConfig(Section cluster, Section user, String namespace) {
    /** A cluster, user or context, with the file that its paths are relative to. */
    record Section(JsonNode fields, Path file) {
        Optional<String> text(String key) {
            return Optional.of(fields.path(key).asText("")).filter(text -> !text.isEmpty());
        }

        Optional<String> contentOf(String key) {
            return text(key)
                    .map(name ->
                            new LocalFiles().read(file.resolveSibling(name)).text());
        }

        /** From {@code KEY-data}, or else the file that {@code KEY} names. */
        Optional<String> pem(String key) {
            try {
                return text(key + "-data")
                        .map(data -> new String(Base64.getMimeDecoder().decode(data), UTF_8))
                        .or(() -> contentOf(key));
            } catch (IllegalArgumentException broken) {
                throw refuse(code(key + "-data") + " is not base64.");
            }
        }

        InputException refuse(String message) {
            return new InputException(file.toString(), message);
        }

        InputException unsupported(String what) {
            return refuse("Berth does not support " + what
                    + ". Run `kubectl proxy`, and use a context whose server is that proxy.");
        }
    }

    static KubeConfig load(Map<String, String> environment, @Nullable String wanted) {
        String given = environment.getOrDefault("KUBECONFIG", "");
        String paths = given.isEmpty()
                ? DataFolder.user(environment).resolve(".kube/config").toString()
                : given;
        List<Section> files = Arrays.stream(paths.split(File.pathSeparator))
                .filter(name -> !name.isEmpty())
                .map(name -> Path.of(name).toAbsolutePath())
                .filter(file -> !Files.notExists(file))
                .map(KubeConfig::parse)
                .toList();
        Function<String, InputException> refusal = message -> new InputException(paths, message);
        if (files.isEmpty()) {
            throw refusal.apply("There is no kubeconfig here. Set KUBECONFIG.");
        }
        // The first file that has a name settles it, even if a later one's would lead somewhere.
        BiFunction<String, String, Section> find = (kind, name) -> files.stream()
                .flatMap(file -> file.fields
                        .path(kind + "s")
                        .valueStream()
                        .filter(entry -> Json.has(entry, "name", name))
                        .map(entry -> new Section(entry.path(kind), file.file)))
                .findFirst()
                .orElseThrow(() -> refusal.apply("This kubeconfig has no " + kind + " " + quote(name) + "."));
        String current = Optional.ofNullable(wanted)
                .or(() -> files.stream()
                        .flatMap(file -> file.text("current-context").stream())
                        .findFirst())
                .orElseThrow(() -> refusal.apply("This kubeconfig has no current context. Name one."));
        Section context = find.apply("context", current);
        return new KubeConfig(
                find.apply("cluster", context.text("cluster").orElse("")),
                context.text("user")
                        .map(name -> find.apply("user", name))
                        .orElse(new Section(Json.object(), context.file)),
                context.text("namespace").orElse("default"));
    }

    private static Section parse(Path file) {
        SourceText text = new LocalFiles().source(file);
        try {
            List<DocumentValue> documents = DocumentParser.parse(text);
            return new Section(Json.tree(documents.isEmpty() ? null : DocumentRewriter.plain(documents.get(0))), file);
        } catch (InputException broken) {
            throw new InputException(broken.location(), "This kubeconfig cannot be read. Does kubectl work with it?");
        }
    }

    HttpUrl server() {
        return cluster.text("server")
                .map(address -> HttpUrl.parse(address.contains("://") ? address : "https://" + address))
                .orElseThrow(() -> cluster.refuse("The context's cluster has no http or https `server`."));
    }
}
