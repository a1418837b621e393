package dev.berth.app.cli;

import dev.berth.engine.dryrun.Comparison;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Status;
import dev.berth.engine.source.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A comparison, as JSON and as text. Fields may be added to the JSON, and none renamed or removed. */
record DiffReport(Comparison comparison, @Nullable String environment, String against, String note) {
    static String phrase(@Nullable Status status) {
        return status == null ? "-" : status.phrase();
    }

    Map<String, Object> json() {
        Fields launch = new Fields();
        comparison
                .launch()
                .forEach((type, hosts) -> launch.put(
                        type, new Fields().put("before", hosts.before()).put("after", hosts.after())));
        return new Fields()
                .put("environment", environment)
                .put("workloads", Lists.map(comparison.workloads(), DiffReport::json))
                .put("launch", launch)
                .put(
                        "findings",
                        new Fields()
                                .put("new", PlanJson.findings(comparison.added(), finding -> List.of()))
                                .put("gone", PlanJson.findings(comparison.gone(), finding -> List.of())))
                .put("node_types", comparison.types())
                .put(
                        "cost",
                        Cost.of(comparison.after().plan())
                                .map(after -> new Fields()
                                        .put(
                                                "before",
                                                Optional.ofNullable(comparison.before())
                                                        .flatMap(then -> Cost.of(then.plan()))
                                                        .map(Cost::perHour)
                                                        .orElse(null))
                                        .put("after", after.perHour())
                                        .put("unpriced", after.unpriced())
                                        .map())
                                .orElse(null))
                .put("worse", comparison.isWorse())
                .putSome("unknown", comparison.after().missing())
                .putIf(!note.isEmpty(), "note", note)
                .map();
    }

    private static Map<String, @Nullable Object> json(Comparison.Shift shift) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        map.put("name", shift.name());
        map.put("before", PlanJson.id(shift.before()));
        map.put("after", PlanJson.id(shift.after()));
        map.put("certain", shift.certain());
        return map;
    }

    void print(Terminal terminal) {
        terminal.line(
                verdictStyle(),
                comparison.verdict() + " · " + (environment == null ? "" : environment + " ") + "against " + against);
        terminal.lines(note);
        if (!comparison.workloads().isEmpty()) {
            Table table = new Table("WORKLOAD", "CHANGE", "BEFORE", "AFTER");
            comparison
                    .workloads()
                    .forEach(shift -> table.add(
                            shift.name(),
                            new Table.Cell(
                                    shift.stops() ? Terminal.Style.RED : Terminal.Style.PLAIN,
                                    shift.phrase() + (shift.certain() ? "" : " ?")),
                            phrase(shift.before()),
                            phrase(shift.after())));
            terminal.line("");
            table.print(terminal, "");
        }
        PlanText text = new PlanText(terminal);
        text.unknown(comparison.after().missing());
        text.section(
                "Hosts launched",
                Lists.map(
                        comparison.launch().entrySet(),
                        each -> each.getKey() + ": " + each.getValue().before() + " → "
                                + each.getValue().after()));
        text.section(
                "Node types", Lists.map(comparison.types().entrySet(), each -> each.getKey() + ": " + each.getValue()));
        text.section(
                "Findings gone",
                Lists.map(comparison.gone(), each -> each.rule().id() + ": " + each.message()));
        if (!comparison.added().isEmpty()) {
            terminal.line("");
            terminal.line(Terminal.Style.BOLD, "New findings");
            text.findings(comparison.added());
        }
    }

    private Terminal.Style verdictStyle() {
        if (comparison.isWorse()) {
            return Terminal.Style.RED;
        }
        return comparison.after().missing().isEmpty() ? Terminal.Style.GREEN : Terminal.Style.YELLOW;
    }
}
