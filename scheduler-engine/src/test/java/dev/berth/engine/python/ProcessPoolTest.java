package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.plan.WhatIf;
import org.junit.jupiter.api.Test;

class ProcessPoolTest {
    private static final String POOL = "from ray.util.multiprocessing import Pool\n";
    private static final String JOBLIB = "import joblib\nfrom ray.util.joblib import register_ray\nregister_ray()\n";

    private static String needs(String code) {
        return ProgramFiles.needs(ProgramFiles.program(code));
    }

    @Test
    void aPoolHasAnActorForEachCpuOfTheClusterUnlessItIsTold() {
        assertThat(needs(POOL + "Pool().map(len, [])")).isEqualTo("PoolActor 16x{}");
        assertThat(needs(POOL + "Pool(3, ray_remote_args={'num_gpus': 1})")).isEqualTo("PoolActor 3x{GPU=1}");
    }

    @Test
    void aPoolEndsWithItsBlock() {
        assertThat(needs(POOL + "with Pool(2, ray_remote_args={'num_gpus': 1}) as pool: pool.map(len, [])\nPool(1)"))
                .isEqualTo("PoolActor 2x{GPU=1} until PoolActor-2; PoolActor-2 1x{}");
    }

    @Test
    void aPoolLargerThanTheRunningCpusIsRefused() {
        assertThat(ProgramFiles.program(POOL + "Pool(17)").analyse(WhatIf.NONE).findings())
                .anyMatch(finding ->
                        finding.message().contains("more processes (17) than the running nodes have CPUs (16)"));
    }

    @Test
    void theWorkOfAMappedFunctionIsFollowed() {
        assertThat(needs(
                        POOL + "@ray.remote(num_gpus=9)\ndef fit(): pass\nPool(2).map(lambda each: fit.remote(), [1])"))
                .contains("GPU=9");
    }

    @Test
    void joblibStartsAPoolOnlyWithRaysBackend() {
        assertThat(needs(JOBLIB + "with joblib.parallel_backend('ray'): pass")).isEqualTo("PoolActor 1x{} ?[count]");
        assertThat(needs(JOBLIB + "joblib.Parallel(2, backend='ray')([])")).startsWith("PoolActor");
        assertThat(needs(JOBLIB + "joblib.parallel_backend(input())")).startsWith("PoolActor");
        assertThat(needs(JOBLIB + "joblib.Parallel(2)([])")).isEmpty();
    }
}
