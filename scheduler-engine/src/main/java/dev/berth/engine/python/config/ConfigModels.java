package dev.berth.engine.python.config;

import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.stdlib.JavaLibraryModel;
import java.util.List;

/** The list of the models that read a program's files. */
public final class ConfigModels {
    private ConfigModels() {}

    public static List<JavaLibraryModel> of(Interpreter interpreter, ProgramFiles repository) {
        ProgramFileOpener files = new ProgramFileOpener(interpreter, repository);
        return List.of(
                new PathModel(interpreter, files),
                new YamlJsonTomlModel(interpreter),
                new DotenvModel(interpreter, files),
                new OmegaConfModel(interpreter, files),
                new HydraModel(interpreter, files));
    }
}
