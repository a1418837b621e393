package dev.berth.engine.python.ray;

import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.TracedValue;
import org.jspecify.annotations.Nullable;

/** Answers PyTorch's questions about GPUs, where the program surely sees none. */
record TorchCudaModel(RayApiModel ray) {
    /** Returns null for any other function, and where a GPU may be seen. */
    @Nullable
    TracedValue call(String function, CallArguments call) {
        return switch (function) {
            case "torch.cuda.is_available" ->
                surelySeesNoGpu() ? TracedValue.of(false, call.at().fixed()) : null;
            case "torch.cuda.device_count" ->
                surelySeesNoGpu() ? TracedValue.of(0L, call.at().fixed()) : null;
            default -> null;
        };
    }

    private boolean surelySeesNoGpu() {
        return !(ray.isInDriver() && mayUseRayClient()) && ray.cluster.surelyHasNoGpu();
    }

    /** The driver of a Ray Client runs outside the cluster, on a machine that may have a GPU. */
    private boolean mayUseRayClient() {
        TracedValue address = ray.interpreter.environment.get("RAY_ADDRESS");
        return (address != null && !address.is("auto"))
                || ray.requests.modules.stream()
                        .anyMatch(module -> module.text().contains("ray://"));
    }
}
