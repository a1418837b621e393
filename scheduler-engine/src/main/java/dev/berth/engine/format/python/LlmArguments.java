package dev.berth.engine.format.python;

import dev.berth.engine.format.kind.Kinds;
import dev.berth.engine.format.python.eval.Dict;
import dev.berth.engine.format.python.eval.Seq;
import dev.berth.engine.format.python.eval.Val;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps of an LLM builder's arguments those that bear on placement, so that an unknown token or model path makes nothing unknown. */
final class LlmArguments {
    private static final int DEEPEST = 8;
    private static final Set<String> LOOKED_INTO = Set.of(
            "llm_configs",
            "llm_config",
            "prefill_config",
            "decode_config",
            "model_loading_config",
            "engine_kwargs",
            "deployment_config",
            "proxy_deployment_config",
            "ingress_deployment_config",
            "ray_actor_options",
            "experimental_configs");
    private static final Set<String> KEPT = Set.of(
            "model_id",
            "accelerator_type",
            "use_cpu",
            "placement_group_config",
            "tensor_parallel_size",
            "pipeline_parallel_size",
            "data_parallel_size",
            "dp_size_per_node");

    private LlmArguments() {}

    static Val bearing(Val value, int depth) {
        if (depth < DEEPEST
                && value.raw() instanceof Seq seq
                && seq.open == null
                && seq.items.size() <= Requests.MOST) {
            return Val.list(
                    seq.items.stream().map(item -> bearing(item, depth + 1)).toList(), value.at());
        }
        if (depth >= DEEPEST || !(value.raw() instanceof Dict dict)) {
            return value;
        }
        Dict kept = dict.pick(Stream.of(LOOKED_INTO, KEPT, Remotes.OPTIONS, Kinds.SERVE.configKeys())
                .flatMap(Collection::stream)
                .toList());
        kept.entries.replaceAll((key, entry) -> LOOKED_INTO.contains(key.toString())
                ? new Dict.Entry(bearing(entry.value(), depth + 1), entry.key())
                : key.equals("model_id") && entry.value().doubt() != null
                        ? new Dict.Entry(new Val("model", entry.key().fixed()), entry.key())
                        : entry);
        return new Val(kept, value.at());
    }
}
