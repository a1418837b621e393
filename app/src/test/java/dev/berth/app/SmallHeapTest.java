package dev.berth.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.input.InputLimits;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SmallHeapTest {
    @ParameterizedTest
    @CsvSource({"'{\"workloads\": [', '1]}'", "'workloads: [', '1]'"})
    void tooManyValuesAreRefusedBeforeTheyFillTheHeap(String opening, String closing, @TempDir Path folder)
            throws Exception {
        Path input =
                Files.writeString(folder.resolve("wide.yaml"), opening + "1,".repeat(InputLimits.VALUES) + closing);
        ChildJava run =
                ChildJava.run("-Xmx128m", "-cp", ChildJava.CLASS_PATH, Main.class.getName(), "plan", input.toString());
        assertThat(run.output()).contains("wide.yaml:1:", "more than 5000000 values");
        assertThat(run.status()).isEqualTo(2);
    }
}
