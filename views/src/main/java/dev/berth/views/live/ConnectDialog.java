package dev.berth.views.live;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.input.InputException;
import dev.berth.service.live.Connection;
import dev.berth.views.state.connection.LiveConnectionModel;
import dev.berth.views.widget.InWindowDialogs;
import dev.berth.views.widget.Ui;
import java.nio.file.InvalidPathException;
import java.util.stream.Stream;
import javafx.collections.FXCollections;
import javafx.geometry.HPos;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ChoiceBox;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextField;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Makes or changes a saved connection, and connects. */
public final class ConnectDialog {
    private static final Connection FIRST =
            new Connection("local", "http://127.0.0.1:8265", "green", false, false, null, null, null, null);

    private final LiveConnectionModel liveConnection;
    private final InWindowDialogs overlays;

    public ConnectDialog(LiveConnectionModel liveConnection, InWindowDialogs overlays) {
        this.liveConnection = liveConnection;
        this.overlays = overlays;
    }

    public void show(@Nullable Connection saved) {
        Connection old = requireNonNullElse(saved, FIRST);
        overlays.show("Connect to a Ray cluster", 520, sheet -> {
            GridPane form = new GridPane(12, 8);
            ColumnConstraints wide = new ColumnConstraints(0, 200, Double.MAX_VALUE, Priority.ALWAYS, HPos.LEFT, true);
            form.getColumnConstraints().addAll(new ColumnConstraints(), wide);
            TextField address =
                    Ui.id("connect-address", field(form, "Dashboard", old.address(), "http://127.0.0.1:8265"));
            TextField name = field(form, "Name", old.name(), "the address");
            TextField token =
                    field(form, "Token", Ui.id("connect-token", new PasswordField()), "if it needs one; never stored");
            CheckBox rayToken = new CheckBox("Use RAY_AUTH_TOKEN or Ray's token file");
            rayToken.setMnemonicParsing(false);
            rayToken.setSelected(old.usesRayToken());
            form.add(rayToken, 1, form.getRowCount());
            TextField ca = field(form, "CA file", old.caFile(), "for HTTPS with a private CA");
            TextField cluster = field(form, "RayCluster", old.rayCluster(), "its name, to read node types");
            TextField namespace = field(form, "Namespace", old.namespace(), "the context's");
            TextField context = field(form, "Context", old.context(), "the kubeconfig's current one");
            ChoiceBox<String> colour = new ChoiceBox<>(FXCollections.observableArrayList(Connection.COLOURS));
            colour.setValue(old.colour());
            colour.setAccessibleText("Colour");
            CheckBox readOnly = new CheckBox("Read-only: never push");
            readOnly.setSelected(old.readOnly());
            form.addRow(form.getRowCount(), Ui.label("Colour", "muted"), Ui.row(colour, Ui.spacer(), readOnly));
            Label problem = Ui.wrapped("", "tone-error");
            Runnable connect = () -> {
                try {
                    String url = address.getText().strip();
                    Connection connection = new Connection(
                            requireNonNullElse(given(name), url),
                            url,
                            colour.getValue(),
                            readOnly.isSelected(),
                            rayToken.isSelected(),
                            given(ca),
                            given(cluster),
                            given(namespace),
                            given(context));
                    liveConnection.connect(connection, token.getText());
                    sheet.close();
                } catch (InputException | InvalidPathException refused) {
                    problem.setText(Ui.plain(String.valueOf(refused.getMessage())));
                }
            };
            Stream.of(address, name, token, ca, cluster, namespace, context)
                    .forEach(field -> field.setOnAction(event -> connect.run()));
            Button forget = Ui.button(
                    "Forget", null, sheet.closing(() -> liveConnection.saved().remove(old)));
            Ui.show(forget, saved != null);
            Button accept = Ui.id("connect", Ui.button("Connect", null, connect, "accent"));
            Button cancel = Ui.button("Cancel", null, sheet::close);
            return new VBox(10, form, problem, Ui.row(forget, Ui.spacer(), accept, cancel));
        });
    }

    private static TextField field(GridPane form, String title, TextField field, String prompt) {
        field.setPromptText(prompt);
        Label label = Ui.label(title, "muted");
        label.setLabelFor(field);
        form.addRow(form.getRowCount(), label, field);
        return field;
    }

    private static @Nullable String given(TextField field) {
        return field.getText().isBlank() ? null : field.getText().strip();
    }

    private static TextField field(GridPane form, String label, @Nullable String text, String prompt) {
        return field(form, label, new TextField(requireNonNullElse(text, "")), prompt);
    }
}
