package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartlyKnownCommandTest {
    private static final String FIT = """
            import argparse, ray
            parser = argparse.ArgumentParser()
            parser.add_argument("--gpus", type=int, default=1)
            parser.add_argument("--out")
            @ray.remote
            class A: pass
            kept = A.options(num_gpus=parser.parse_args().gpus).remote()
            """;

    private static String needs(String launcher) {
        return ProgramFiles.needs(ProgramFiles.read(
                "app.py",
                "import os, shlex, subprocess, time, ray\nnow = str(time.time())\n" + launcher,
                "fit.py",
                FIT));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "os.system(f'python fit.py --out \"{now}\" --gpus 2')",
                "os.system('python fit.py --out \"' + now + '\" --gpus ' + shlex.quote('2'))",
                "start = 'python fit.py --out \"%s\"' % (now,)\nsubprocess.run(f'{start} --gpus 2', shell=True)",
                "ray.job_submission.JobSubmissionClient().submit_job(entrypoint=f\"python fit.py --out '{now}' --gpus 2\")"
            })
    void anUnknownPartThatDoesNotBearOnTheWorkChangesNothing(String launcher) {
        assertThat(needs(launcher)).isEqualTo("A 1x{CPU=1, GPU=2}");
    }

    @Test
    void anUnknownPartThatSetsTheWorkLeavesItUnknown() {
        assertThat(needs("os.system(f'python fit.py --gpus {now}')")).contains("num_gpus]");
        assertThat(needs("os.system(f'python {now}')")).contains("?[code]");
        assertThat(needs("os.system(f'{now} --gpus 2')")).contains("?[code]");
    }

    @Test
    void aCommandThatMayHaveChangedIsNotTakenAsItWas() {
        String command = "commands = {'fit': f'python fit.py --out \"{now}\"'}\n";
        assertThat(needs(command + "import yaml\nyaml.update(commands)\nos.system(commands['fit'])"))
                .contains("?[code]");
        assertThat(needs("""
                command = f'python fit.py --out "{now}"'
                for each in now:
                    os.system(command)
                    command += ' --gpus 9'
                """)).contains("?[code]");
    }

    @Test
    void aPartThatMayHoldAnotherCommandIsUnknown() {
        assertThat(needs("more = '&& python fit.py' if now else ''\nos.system(f'echo start {more}')"))
                .contains("?[code]");
    }
}
