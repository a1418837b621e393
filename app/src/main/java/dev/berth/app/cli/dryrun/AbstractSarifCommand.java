package dev.berth.app.cli.dryrun;

import dev.berth.app.cli.report.SarifLog;
import dev.berth.app.cli.terminal.Terminal;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import dev.berth.service.DryRunRequest;
import dev.berth.service.project.Project;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The base of commands that can print their findings as SARIF. */
abstract class AbstractSarifCommand extends AbstractFileInputCommand {
    /** The values of {@code --format}. */
    enum Format {
        TEXT,
        JSON,
        SARIF
    }

    final SarifLog sarif = new SarifLog();
    boolean printsSarif;

    AbstractSarifCommand(Terminal terminal) {
        super(terminal);
    }

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text, json, or sarif for code scanning on pull requests.")
    void format(Format format) {
        json |= format == Format.JSON;
        printsSarif = format == Format.SARIF;
    }

    @Override
    void reading(DryRunRequest request, DryRunInputs inputs) {
        sarif.setInputFiles(Stream.concat(
                        inputs.files().stream().map(SourceText::name),
                        request.paths().stream()
                                .map(path -> path.resolve(Project.FILE).toString()))
                .toList());
    }

    @Override
    boolean isText() {
        return !json && !printsSarif;
    }

    @Override
    void refused(InputException cause) {
        cause.all().forEach(sarif::add);
    }

    @Override
    void finish() {
        if (printsSarif) {
            terminal.json(sarif.log());
        }
    }
}
