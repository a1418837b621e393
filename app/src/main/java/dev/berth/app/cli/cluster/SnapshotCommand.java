package dev.berth.app.cli.cluster;

import dev.berth.app.cli.dryrun.ShowCommand;
import dev.berth.app.cli.option.LiveOptions;
import dev.berth.app.cli.option.RecordedMomentOptions;
import dev.berth.app.cli.terminal.AbstractJsonOutputCommand;
import dev.berth.app.cli.terminal.ExitStatus;
import dev.berth.app.cli.terminal.Terminal;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.service.live.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code berth snapshot}: prints a live cluster, or a recorded moment of one, as a scenario file. */
@Command(
        description = "Print a live cluster, or a recorded moment of one, as a scenario file.",
        footer = {"", "Example:", "  berth snapshot http://127.0.0.1:8265 --raycluster demo > today.yaml"})
public final class SnapshotCommand extends AbstractJsonOutputCommand {

    @Parameters(
            arity = "0..1",
            paramLabel = "URL",
            description = "Ray's dashboard; by default " + LiveOptions.ADDRESS_VARIABLE + ".")
    private @Nullable String address;

    @Mixin
    private LiveOptions live = new LiveOptions();

    @Mixin
    private RecordedMomentOptions moment = new RecordedMomentOptions();

    public SnapshotCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int execute() {
        Snapshot snapshot = moment.isGiven()
                ? moment.read(terminal, address, live)
                : live.read(terminal, live.connection(LiveOptions.address(terminal, address)));
        DryRun run = DryRun.read(snapshot.with(List.of(), FileResolver.NONE));
        ShowCommand.print(terminal, json, run.scenario());
        run.check().stream()
                .filter(finding -> finding.rule() == RuleId.INCOMPLETE_SNAPSHOT && finding.workload() == null)
                .forEach(finding -> terminal.message("berth: " + finding.message()));
        return ExitStatus.OK;
    }
}
