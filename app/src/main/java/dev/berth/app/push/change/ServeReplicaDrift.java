package dev.berth.app.push.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.engine.wording.Words;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Serve deployment that an external scaler has moved away from the replica count in its config. Any change to the
 * deployment makes Serve return to the configured count.
 */
public record ServeReplicaDrift(int runningReplicas, int configuredReplicas) {
    public static Optional<ServeReplicaDrift> of(JsonNode serve, @Nullable String application, String name) {
        JsonNode owner = serve.path("applications").path(String.valueOf(application));
        JsonNode deployment = owner.path("deployments").path(name);
        int count = deployment.at("/deployment_config/num_replicas").asInt(1);
        double capacity = serve.path("target_capacity").asDouble(100);
        ServeReplicaDrift scale = new ServeReplicaDrift(
                deployment.path("target_num_replicas").asInt(),
                capacity == 0 ? 0 : (int) Math.max(1, Math.round(count * capacity / 100)));
        return owner.path("external_scaler_enabled").asBoolean() && scale.runningReplicas != scale.configuredReplicas
                ? Optional.of(scale)
                : Optional.empty();
    }

    public Optional<String> objection(String workload) {
        return Optional.of(Words.code(workload) + " would drop from " + runningReplicas + " replicas to "
                        + configuredReplicas + ".")
                .filter(message -> configuredReplicas < runningReplicas);
    }

    public String consequence() {
        return "An external scaler has set it to " + Words.count(runningReplicas, "replica")
                + ". Serve resets that to the config's " + configuredReplicas + ", until the scaler sets it again.";
    }
}
