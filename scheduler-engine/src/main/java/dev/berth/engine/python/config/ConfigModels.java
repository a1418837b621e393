package dev.berth.engine.python.config;

import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.stdlib.LibraryModel;
import java.util.List;

/** The list of the models that read a program's files. */
public final class ConfigModels {
    private ConfigModels() {}

    public static List<LibraryModel> of(Interpreter interpreter, ProgramFiles repository) {
        FileAccess files = new FileAccess(interpreter, repository);
        return List.of(
                new PathModel(interpreter, files),
                new DataFileModel(interpreter),
                new DotenvModel(interpreter, files),
                new OmegaConfModel(interpreter, files),
                new HydraModel(interpreter, files));
    }
}
