package dev.berth.engine.python;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PydanticSettingsTest {
    private static String gpus(String body, String... moreFiles) {
        String program = """
                import os, ray
                from pydantic import Field, field_validator, model_validator
                from pydantic_settings import BaseSettings, SettingsConfigDict
                os.environ.update(GPUS="2", FIT_GPUS="3", CARDS="4")
                class Settings(BaseSettings):
                %s
                @ray.remote
                class A: pass
                kept = A.options(num_cpus=0, num_gpus=Settings().model_dump(exclude_none=True)["gpus"]).remote()
                """.formatted(body.replace(";", "\n").indent(4));
        return ProgramFiles.needs(ProgramFiles.read(Stream.concat(Stream.of("app.py", program), Stream.of(moreFiles))
                .toArray(String[]::new)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            gpus: int = 1 | 2
            gpus: int = 1;class Base: env_prefix = 'FIT_';class Config(Base): pass | 3
            gpus: int = 1;class Config: env_prefix = 'FIT_' | 3
            gpus: int = 1;model_config = SettingsConfigDict(env_prefix='fit_', extra='ignore') | 3
            gpus: int = 1;model_config = SettingsConfigDict(env_prefix='fit_', case_sensitive=True) | 1
            gpus: int = Field(1, alias='CARDS');model_config = {'env_prefix': 'FIT_'} | 4
            gpus: int = 1;url: str = '';@field_validator('url');def check(cls, url): return url | 2
            """)
    void aFieldReadsTheVariableThatItsOptionsName(String body, int expected) {
        assertThat(gpus(body)).isEqualTo("A 1x{GPU=" + expected + "}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gpus: int = 1;@field_validator('gpus');def more(cls, gpus): return gpus * 2",
                "gpus: int = 1;@model_validator(mode='after');def more(self): return self",
                "gpus: int = Field(1, env='CARDS')",
                "gpus: int = 1;model_config = SettingsConfigDict(env_nested_delimiter='_')",
                "gpus: int = 1;model_config = SettingsConfigDict(env_prefix='NO_', env_file='.env')"
            })
    void whatIsNotModelledIsUnknown(String body) {
        assertThat(gpus(body)).contains("num_gpus]");
    }

    @Test
    void anEnvFileGivesWhatTheEnvironmentDoesNot() {
        String body = "gpus: int = 1;model_config = SettingsConfigDict(env_prefix='%s', env_file='.env')";
        assertThat(gpus(body.formatted("OWN_"), ".env", "OWN_GPUS=4\n")).isEqualTo("A 1x{GPU=4}");
        assertThat(gpus(body.formatted(""), ".env", "GPUS=4\n")).isEqualTo("A 1x{GPU=2}");
    }
}
