package dev.berth.views.live;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.collect.Lists;
import dev.berth.service.ClusterConnector.PastPush;
import dev.berth.service.failure.FailureMessages;
import dev.berth.service.live.Connection;
import dev.berth.views.model.ConsoleThreads;
import dev.berth.views.model.Dialogs;
import dev.berth.views.model.Workbench;
import dev.berth.views.widget.DataColumn;
import dev.berth.views.widget.DataTable;
import dev.berth.views.widget.HasHeaderControls;
import dev.berth.views.widget.InWindowDialogs;
import dev.berth.views.widget.Ui;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.BorderPane;
import org.kordamp.ikonli.feather.Feather;

/** The journal of pushes, with undo. */
public final class PushesView extends BorderPane implements HasHeaderControls {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(ZoneId.systemDefault());
    private static final List<DataColumn<PastPush>> COLUMNS = List.of(
            new DataColumn<>("Time", 160, push -> TIME.format(push.time())),
            new DataColumn<>("Cluster", 160, push -> push.connection().name()),
            new DataColumn<>("State", 140, PastPush::state),
            new DataColumn<>("Changes", 600, push -> String.join("; ", push.changes())));

    private final Workbench bench;
    private final InWindowDialogs overlays;
    private final DataTable<PastPush> table;
    private final Button undo;
    private List<PastPush> history = List.of();

    public PushesView(Workbench bench, InWindowDialogs overlays) {
        this.bench = bench;
        this.overlays = overlays;
        table = new DataTable<>(bench, "pushes", COLUMNS, "Nothing has been pushed. Connect to a cluster, then Push.");
        undo = Ui.id("undo-push", Ui.button("Undo…", Feather.ROTATE_CCW, () -> picked().ifPresent(this::undo)));
        table.link(push -> false, push -> undo.setDisable(!push.undoable()), this::undo);
        Button forget = Ui.id("forget-push", Ui.button("Forget…", null, () -> picked().ifPresent(this::forget)));
        forget.disableProperty().bind(undo.disableProperty());
        table.tools().getChildren().addAll(0, List.of(undo, forget));
        setCenter(table);
        Ui.follow(this, this::load, bench.live.journalChanges());
    }

    private Optional<PastPush> picked() {
        return table.selected().or(() -> Lists.first(history, PastPush::undoable));
    }

    private void forget(PastPush push) {
        ConsoleThreads threads = bench.outside.threads();
        Runnable write = () -> threads.ask(
                threads.files(),
                () -> {
                    bench.outside.clusters().forget(push.id());
                    return push;
                },
                forgotten -> load(),
                failed -> bench.notice.set(FailureMessages.describe(failed)));
        bench.dialogs.ask(
                "Forget this push?",
                "The push " + code(push.id()) + " can then no longer be undone. No cluster is changed.",
                new Dialogs.Answer("Forget", write));
    }

    private void load() {
        ConsoleThreads threads = bench.outside.threads();
        threads.ask(
                threads.files(),
                bench.outside.clusters()::history,
                read -> show(read, table),
                damaged -> show(
                        List.of(),
                        Ui.id(
                                "journal-trouble",
                                Ui.wrapped(Ui.plain(FailureMessages.describe(damaged)), "tone-error"))));
    }

    private void show(List<PastPush> read, Node content) {
        history = read;
        setCenter(content);
        table.setRows(read);
        undo.setDisable(read.stream().noneMatch(PastPush::undoable));
    }

    private void undo(PastPush push) {
        Connection now = bench.live.connection().get();
        if (now != null && now.isAt(push.connection().address())) {
            PushDialog.undo(bench, overlays, push.id());
        } else {
            Connection old = push.connection();
            Connection known = Lists.first(bench.live.saved(), saved -> saved.isAt(old.address()))
                    .orElse(old);
            Dialogs.Answer connect = new Dialogs.Answer("Connect…", () -> ConnectDialog.show(bench, overlays, known));
            bench.dialogs.ask("Connect first", "This push went to " + code(old.address()) + ".", connect);
        }
    }

    @Override
    public Node tools() {
        return table.tools();
    }

    @Override
    public void requestFocus() {
        table.requestFocus();
    }
}
