package dev.berth.engine.release;

/**
 * A feature or change of behaviour that a release of Ray introduced. Releases are numbered as in
 * {@link RayRelease#number}.
 */
public enum RayFeature {
    KUBERAY_V2(2048, Before.DIFFERS, "autoscaler v2 by default under KubeRay"),
    SELECTORS(2049, Before.IGNORED, "label selectors"),
    LAUNCHER_V2(2050, Before.DIFFERS, "autoscaler v2 by default under `ray up`"),
    LAUNCH_FOR_SELECTORS(2049, Before.IGNORED, "the selectors of tasks and actors in choosing what to launch"),
    LLM_INGRESS_NAME(2050, Before.DIFFERS, "the name `OpenAiIngress` for Serve LLM's router"),
    START_PARAM_LABELS(2050, Before.DIFFERS, "labels on a KubeRay group's node type"),
    REQUEST_SELECTORS(2051, Before.REFUSED, "`bundle_label_selectors`"),
    LAUNCH_FOR_BUNDLES(2049, Before.IGNORED, "the selectors of bundles in choosing what to launch"),
    GROUP_FIELDS(2051, Before.IGNORED, "a KubeRay group's `labels` and `resources` in choosing what to launch"),
    TRAIN_V2(2051, Before.DIFFERS, "Train v2 by default"),
    LLM_GROUP_CONFIG(2051, Before.REFUSED, "Serve LLM's `placement_group_config`"),
    LLM_OWN_INGRESS_COUNT(2051, Before.DIFFERS, "Serve LLM's ingress, sized apart from its models"),
    FALLBACK_OPTION(2051, Before.REFUSED, "`fallback_strategy`"),
    FALLBACKS(2052, Before.IGNORED, "`fallback_strategy`"),
    SLICES(2052, Before.REFUSED, "`slice_placement_group`"),
    TRAIN_SELECTORS(2053, Before.REFUSED, "Train's `label_selector`"),
    JOB_SELECTORS(2054, Before.REFUSED, "`entrypoint_label_selector`"),
    SLICE_BUNDLES(2054, Before.REFUSED, "a slice's `resources_per_bundle`"),
    SLICE_CHECKS(
            2054,
            Before.DIFFERS,
            "Train's check of its slices, and the topologies of v7x and of a single v5e or v6e host"),
    STRICT_PACK_SELECTORS(2054, Before.IGNORED, "the selectors of a STRICT_PACK group"),
    SERVE_SELECTORS(2054, Before.DROPPED, "Serve's selectors and fallbacks"),
    LLM_ON_CPUS(2054, Before.DIFFERS, "Serve LLM's `use_cpu` and CPU bundles"),
    LLM_BUNDLE_PER_WORKER(2055, Before.REFUSED, "Serve LLM's `bundle_per_worker`"),
    LLM_GANGS(2055, Before.DIFFERS, "Serve LLM's gangs of data-parallel ranks, without a rank assigner or a proxy"),
    SERVE_GANGS(2055, Before.DROPPED, "`gang_scheduling_config`"),
    ELASTIC_TRAIN(2055, Before.REFUSED, "a range in `num_workers`"),
    SERVE_PACKS_WITHIN_PASS(
            2055, Before.DIFFERS, "Serve's pack scheduling that counts the replicas placed earlier in the same pass"),
    SERVE_PACKS_BESIDE_CAPPED(
            2056, Before.DIFFERS, "Serve's pack scheduling onto nodes that have replicas with `max_replicas_per_node`"),
    FRACTIONAL_REQUESTS(2056, Before.DIFFERS, "fractions in the bundles of `request_resources`"),
    WHOLE_DEVICE_BUNDLES(
            2061, Before.DIFFERS, "the refusal of a bundle with a fractional device amount above 1, such as 1.5 GPUs"),
    LAUNCH_FOR_FALLBACKS(2056, Before.DIFFERS, "the fallbacks of tasks and actors in choosing what to launch"),
    LONGEST_IDLE_FIRST(2060, Before.DIFFERS, "terminating the longest idle nodes first"),
    TRAIN_REQUESTS(2055, Before.DIFFERS, "Train's own call of `request_resources`, which replaces any other"),
    V6E_HOSTS(2056, Before.DIFFERS, "4 chips a host on v6e slices of several hosts"),
    TRAIN_REQUEST_SELECTORS(2056, Before.DIFFERS, "selectors on Train's `request_resources`"),
    V5E_HOSTS(2056, Before.DIFFERS, "4 chips a host on v5e slices of several hosts"),
    SLICE_BY_TYPE(2055, Before.DIFFERS, "an accelerator type, such as `TPU-V6E`, as a slice's `accelerator_version`"),
    CHIPS_PER_VM(2056, Before.REFUSED, "`chips_per_vm`"),
    TPU_NAMES(2056, Before.DIFFERS, "the KubeRay autoscaler's names for v5e and tpu7x"),
    LLM_ON_TPUS(2056, Before.DIFFERS, "Serve LLM's TPU bundles"),
    GPU_DOMAINS(2056, Before.DIFFERS, "one `ray.io/gpu-domain` for a group that selects GB200 or GB300"),
    PRIORITY(2056, Before.REFUSED, "a node type's `priority`"),
    DATA_SELECTOR(2056, Before.IGNORED, "Ray Data's `execution_options.label_selector`"),
    POD_RESIZING(2056, Before.IGNORED, "`ray.io/ippr`"),
    TOPOLOGY_STRATEGY(2057, Before.REFUSED, "`topology_strategy`"),
    DOMAINS_ONLY_BY_TOPOLOGY(
            2057, Before.DIFFERS, "GB200 and GB300 groups that span domains without `topology_strategy`"),
    HEADLESS_HOST(2058, Before.DIFFERS, "single-host slices that take no head resource, and select no node"),
    SLICE_OPTIONS(2058, Before.REFUSED, "`pg_per_slice` and `tpu_resource_per_chip`"),
    SUBSLICES(2058, Before.REFUSED, "`subslice_placement_group`"),
    SUBSLICE_INDEX(2059, Before.REFUSED, "`subslice_index`"),
    BUNDLES_BY_HOST(
            2061, Before.DIFFERS, "the bundles of a slice or subslice that divide its hosts, and are pinned to them"),
    TPU_TOPOLOGIES(2061, Before.DIFFERS, "the topologies v3 2x2 and the larger ones of v7x, without 2x8"),
    GANGS_FROM_ZERO(2059, Before.REFUSED, "`min_replicas: 0` beside `gang_scheduling_config`"),
    KUBERAY_PRIORITY(2059, Before.IGNORED, "a KubeRay group's `priority`");

    /** How releases that predate a feature treat input that uses it. */
    public enum Before {
        REFUSED,
        IGNORED,
        /**
         * In earlier releases, the Python API rejects the option, but a config file that sets it is accepted and the
         * option is silently dropped.
         */
        DROPPED,
        /** Ray releases that predate the feature behave differently, but they neither refuse nor ignore anything that the user wrote. */
        DIFFERS
    }

    private final int from;
    private final Before before;
    private final String description;

    RayFeature(int from, Before before, String description) {
        this.from = from;
        this.before = before;
        this.description = description;
    }

    /** Returns the first Ray release that Berth models as having this feature. */
    public RayRelease first() {
        return new RayRelease(from);
    }

    public Before before() {
        return before;
    }

    boolean isIn(int release) {
        return release >= from;
    }

    /**
     * Returns whether Berth models this feature, which is newer than Ray 2.54, only from reading Ray's source, with no
     * recorded run of real Ray to confirm it.
     */
    public boolean isOnlyRead() {
        return this == V5E_HOSTS || this == POD_RESIZING;
    }

    @Override
    public String toString() {
        return description;
    }
}
