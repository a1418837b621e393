package dev.berth.app.push;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.engine.wording.Words;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An externally scaled deployment that has left its config's count. Any change to it makes Serve go back to that. */
record ExternallyScaledDeployment(int runningReplicas, int configuredReplicas) {
    static Optional<ExternallyScaledDeployment> of(JsonNode serve, @Nullable String application, String name) {
        JsonNode owner = serve.path("applications").path(String.valueOf(application));
        JsonNode deployment = owner.path("deployments").path(name);
        int count = deployment.at("/deployment_config/num_replicas").asInt(1);
        double capacity = serve.path("target_capacity").asDouble(100);
        ExternallyScaledDeployment scale = new ExternallyScaledDeployment(
                deployment.path("target_num_replicas").asInt(),
                capacity == 0 ? 0 : (int) Math.max(1, Math.round(count * capacity / 100)));
        return owner.path("external_scaler_enabled").asBoolean() && scale.runningReplicas != scale.configuredReplicas
                ? Optional.of(scale)
                : Optional.empty();
    }

    Optional<String> objection(String workload) {
        return Optional.of(Words.code(workload) + " would drop from " + runningReplicas + " replicas to " + configuredReplicas + ".")
                .filter(words -> configuredReplicas < runningReplicas);
    }

    String consequence() {
        return "An external scaler has set it to " + Words.count(runningReplicas, "replica")
                + ". Serve resets that to the config's " + configuredReplicas + ", until the scaler sets it again.";
    }
}
