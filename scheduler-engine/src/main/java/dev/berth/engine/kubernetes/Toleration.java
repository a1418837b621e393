package dev.berth.engine.kubernetes;

/**
 * A pod's toleration. An empty key or effect stands for any.
 *
 * @param anyValue true for the operator {@code Exists}
 */
public record Toleration(String key, boolean anyValue, String value, String effect) {
    public boolean tolerates(Taint taint) {
        return (effect.isEmpty() || effect.equals(taint.effect()))
                && (key.isEmpty() || key.equals(taint.key()))
                && (anyValue || value.equals(taint.value()));
    }
}
