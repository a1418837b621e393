package dev.berth.engine.format.kind;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.format.document.DocumentValue;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names a remote {@code working_dir} as the reason why code is missing. */
public final class RemoteCode {
    private RemoteCode() {}

    /** Returns the reason, with what to do about it; empty if the runtime environment uploads a local folder, or none. */
    public static Optional<String> of(@Nullable DocumentValue runtimeEnv) {
        return Optional.ofNullable(runtimeEnv)
                .filter(DocumentValue::isMapping)
                .map(given -> given.textAt("working_dir"))
                .filter(address -> address.contains("://"))
                // An address may carry a token before its host, or in its query.
                .map(address -> address.replaceFirst("://[^/]*@", "://").replaceFirst("(?s)\\?.*", ""))
                .map(address -> "its `working_dir` is " + code(address)
                        + ", and Berth fetches nothing. Unpack a copy, and say with `--code` where it is");
    }
}
