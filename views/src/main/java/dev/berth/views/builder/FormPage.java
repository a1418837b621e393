package dev.berth.views.builder;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.kind.SchemaKey;
import dev.berth.engine.format.kind.SchemaKeyShape;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.wording.Words;
import dev.berth.views.state.selection.PlanContext;
import dev.berth.views.widget.SuggestingTextField;
import dev.berth.views.widget.Ui;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Control;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.VBox;
import javafx.util.Subscription;
import org.kordamp.ikonli.feather.Feather;

/** The controls of a form. A control's id is the path of its key, such as {@code builder-autoscaling_config-max_replicas}. */
final class FormPage extends VBox {
    /** Where an entry is: its controls' id, and the names of what it is in, for a screen reader. */
    private record Place(String id, String within) {
        Place in(SchemaKey key) {
            return new Place(id + "-" + key.name(), within);
        }

        Place under(String title) {
            return new Place(id, name(title));
        }

        String name(String label) {
            return within.isEmpty() ? label : within + ", " + label;
        }
    }

    private static final int MOST_PARTS = 24;

    private final PlanContext context;
    private final WorkloadForm form;
    private final BuilderModel model;
    private final ScrollPane scroll;
    private final FieldSuggestions suggestions;
    private final List<ClauseRows> selectors = new ArrayList<>();

    /** What draws each entry, part and row, so that the focus can go there after the page is drawn again. */
    private final Map<Object, Node> drawn = new HashMap<>();

    private final List<Subscription> subscriptions = new ArrayList<>();

    FormPage(PlanContext context, BuilderModel model, WorkloadForm form, ScrollPane scroll) {
        this.context = context;
        this.scroll = scroll;
        this.form = form;
        this.model = model;
        suggestions = new FieldSuggestions(context.planner(), form);
        Ui.id("builder", Ui.styled(this, "page"));
        draw();
    }

    void count() {
        selectors.forEach(ClauseRows::count);
    }

    private void draw() {
        selectors.clear();
        drawn.clear();
        subscriptions.forEach(Subscription::unsubscribe);
        subscriptions.clear();
        getChildren().clear();
        if (form.inScenario) {
            getChildren().add(noted(form, field("Kind", "kind", kinds())));
        }
        getChildren()
                .addAll(
                        section(form.root, new Place("builder", "")),
                        Ui.button("Remove this workload", Feather.TRASH_2, model::remove, "quiet"));
    }

    /** Makes a change that adds or takes away rows, and gives the focus to what it returns. */
    private void reshape(Supplier<Object> change) {
        Object target = change.get();
        draw();
        focus(drawn.getOrDefault(target, this));
        model.commit();
        controls(this).filter(Node::isFocused).findFirst().ifPresent(this::reveal);
    }

    /** A scroll pane follows Tab, but not a focus that is given. */
    private void reveal(Node control) {
        scroll.applyCss();
        scroll.layout();
        Bounds place = sceneToLocal(control.localToScene(control.getLayoutBounds()));
        double view = scroll.getViewportBounds().getHeight();
        double hidden = getHeight() - view;
        double top = scroll.getVvalue() * hidden;
        if (hidden > 0 && (place.getMinY() < top || place.getMaxY() > top + view)) {
            scroll.setVvalue(Math.max(0, Math.min(1, (place.getMinY() - view / 3) / hidden)));
        }
    }

    /** Gives the focus to the first field in a node, or else to its first control. */
    static void focus(Node node) {
        Lists.first(controls(node).toList(), control -> control instanceof TextField)
                .filter(field -> !(node instanceof HBox))
                .or(() -> controls(node).findFirst())
                .ifPresent(Node::requestFocus);
    }

    private static Stream<Node> controls(Node node) {
        return node instanceof Pane pane
                ? pane.getChildren().stream().flatMap(FormPage::controls)
                : Stream.of(node).filter(each -> each instanceof Control && !(each instanceof Label));
    }

    private <T extends Node> T noted(Object part, T node) {
        drawn.put(part, node);
        return node;
    }

    private Control kinds() {
        MenuButton menu = Ui.id(
                "builder-kind",
                Ui.menu(
                        form.kind.id(),
                        () -> Lists.map(
                                WorkloadKinds.IDS,
                                kind -> Ui.item(kind, () -> {
                                    if (!kind.equals(form.kind.id())) {
                                        reshape(() -> {
                                            form.become(kind);
                                            return form;
                                        });
                                    }
                                }))));
        menu.setMaxWidth(Double.MAX_VALUE);
        menu.setAccessibleText("Kind: " + form.kind.id());
        return menu;
    }

    private Node section(MappingEntry section, Place place) {
        VBox box = noted(section, new VBox(8));
        List<FormEntry> shown = Lists.filter(section.entries, entry -> entry.shown);
        if (!section.key.choices().isEmpty() && shown.isEmpty()) {
            box.getChildren()
                    .add(field(
                            "Policy",
                            section.key.name(),
                            scalar(section.word, new Place(place.id + "-policy", place.within), "Policy")));
        }
        shown.forEach(entry -> box.getChildren().add(entry(section, entry, place.in(entry.key))));
        if (!section.others().isEmpty()) {
            box.getChildren()
                    .add(Ui.wrapped("Kept as typed: " + String.join(", ", section.others()), "muted", "small-text"));
        }
        List<FormEntry> offered = section.entries.stream()
                .filter(entry -> !entry.shown)
                .sorted(Comparator.comparing(entry -> section.key.parts().indexOf(entry.key)))
                .toList();
        if (!offered.isEmpty()) {
            String text = section.equals(form.root) ? "Add setting" : "Add to " + lower(title(section.key));
            MenuButton more = Ui.menu(
                    text,
                    () -> Lists.map(
                            offered,
                            entry -> Ui.item(
                                    title(entry.key),
                                    () -> reshape(() -> {
                                        section.add(entry);
                                        return entry;
                                    }))));
            more.setGraphic(Ui.icon(Feather.PLUS));
            more.setMinWidth(0);
            more.setAccessibleText(text);
            box.getChildren().add(Ui.id(place.id + "-more", Ui.styled(more, "quiet", "add-setting")));
        }
        return box;
    }

    private Node entry(MappingEntry owner, FormEntry entry, Place place) {
        String title = title(entry.key);
        HBox head;
        Node body = null;
        if (entry instanceof ScalarEntry scalar) {
            head = field(title, entry.key.name(), scalar(scalar, place, title));
        } else {
            Label heading = Ui.label(title, "heading");
            Ui.tip(heading, () -> String.join(", ", SchemaKey.names(entry.keys())));
            head = Ui.styled(Ui.row(heading, Ui.spacer()), "section-head");
            body = Ui.id(place.id, body(entry, place.under(title)));
        }
        if (!owner.isBasic(entry)) {
            head.getChildren().add(remover("Remove " + lower(title), () -> entry.shown = false, owner));
        }
        return noted(entry, body == null ? head : new VBox(6, head, body));
    }

    private Node body(FormEntry entry, Place place) {
        if (entry instanceof NameValueEntry pairs) {
            return pairs(pairs, place);
        }
        if (entry instanceof SelectorEntry clauses) {
            return clauses(clauses, place);
        }
        if (entry instanceof BundleListEntry bundles) {
            return bundles(bundles, place);
        }
        return entry instanceof MappingListEntry list
                ? fallbacks(list, place)
                : Ui.styled(section((MappingEntry) entry, place), "nested");
    }

    private Control scalar(ScalarEntry scalar, Place place, String title) {
        Control control;
        if (scalar.shape == SchemaKeyShape.FLAG) {
            CheckBox box = new CheckBox();
            subscriptions.add(scalar.text.subscribe(text -> box.setSelected(text.equalsIgnoreCase("true"))));
            box.setOnAction(event -> {
                scalar.show(box.isSelected());
                model.commit();
            });
            box.setMaxWidth(Double.MAX_VALUE);
            control = box;
        } else {
            String singlePrompt = scalar.key.required() ? "" : "default";
            String prompt = scalar.shape == SchemaKeyShape.WORDS ? "a, b" : singlePrompt;
            TextField field = suggestions
                    .of(scalar)
                    .<TextField>map(picks -> new SuggestingTextField(prompt, "", picks))
                    .orElseGet(TextField::new);
            field.setPrefColumnCount(4);
            subscriptions.add(scalar.text.subscribe(text -> {
                if (!text.equals(field.getText())) {
                    field.setText(text);
                }
            }));
            control = committing(field, scalar.text::set);
        }
        return Ui.id(place.id, Ui.named(place.name(title), control));
    }

    private Node pairs(NameValueEntry pairs, Place place) {
        VBox box = noted(pairs, new VBox(6));
        String noun = pairs.resources ? "resource" : "entry";
        boolean byLabel = pairs.key.name().equals("topology_strategy");
        for (NameValueEntry.Row row : pairs.rows) {
            TextField name;
            TextField value;
            if (pairs.resources) {
                name = new SuggestingTextField("resource", row.name, suggestions::resources);
                value = new SuggestingTextField("amount", row.value, () -> FieldSuggestions.amounts(row.name));
            } else if (byLabel) {
                name = new SuggestingTextField("label key", row.name, suggestions::labelKeys);
                value = new SuggestingTextField(
                        "strategy", row.value, () -> SuggestingTextField.of(pairs.key.choices()));
            } else {
                name = plain("name", row.name);
                value = plain("value", row.value);
            }
            name.setAccessibleHelp(place.name(name.getPromptText()));
            value.accessibleHelpProperty()
                    .bind(Bindings.concat(place.name(value.getPromptText()), " of ", name.textProperty()));
            box.getChildren()
                    .add(noted(
                            row,
                            Ui.row(
                                    Ui.growing(committing(name, typed -> row.name = typed)),
                                    Ui.growing(committing(value, typed -> row.value = typed)),
                                    remover("Remove this " + noun, () -> pairs.rows.remove(row), pairs))));
        }
        box.getChildren().add(adder("Add " + noun, place, () -> {
            pairs.rows.add(new NameValueEntry.Row("", pairs.resources ? "1" : ""));
            return pairs.rows.get(pairs.rows.size() - 1);
        }));
        return box;
    }

    private Node clauses(SelectorEntry clauses, Place place) {
        selectors.add(new ClauseRows(context, suggestions, clauses, place.within, model::commit));
        return selectors.get(selectors.size() - 1);
    }

    private Node bundles(BundleListEntry bundles, Place place) {
        VBox box = new VBox(8);
        String noun = bundles.hasResources() ? "bundles" : "workers";
        for (BundleListEntry.Part part : bundles.parts.subList(0, Math.min(bundles.parts.size(), MOST_PARTS))) {
            if (!bundles.listed) {
                box.getChildren().add(clauses(part.selector, place));
                continue;
            }
            Place own = place.under("set " + (bundles.parts.indexOf(part) + 1));
            SuggestingTextField copies =
                    new SuggestingTextField("1", String.valueOf(part.copies), FieldSuggestions::counts);
            copies.setAccessibleHelp(own.name("number of " + noun));
            committing(
                    copies,
                    typed -> part.copies =
                            typed.strip().matches("[1-9]\\d{0,3}") ? Integer.parseInt(typed.strip()) : part.copies);
            HBox head = field("How many", "Equal " + noun, copies);
            head.getChildren().add(remover("Remove these " + noun, () -> bundles.remove(part), bundles));
            VBox card = noted(part, Ui.styled(new VBox(6, head), "nested"));
            if (bundles.hasResources()) {
                card.getChildren().add(pairs(part.resources, own));
            }
            card.getChildren().add(clauses(part.selector, own));
            box.getChildren().add(card);
        }
        if (bundles.parts.size() > MOST_PARTS) {
            box.getChildren()
                    .add(Ui.wrapped(
                            Words.count(bundles.parts.size() - MOST_PARTS, "more set") + ", kept as typed",
                            "muted",
                            "small-text"));
        } else {
            box.getChildren()
                    .add(adder("Add " + (bundles.parts.isEmpty() ? "" : "other ") + noun, place, bundles::add));
        }
        return box;
    }

    private Node fallbacks(MappingListEntry list, Place place) {
        VBox box = new VBox(8);
        for (MappingEntry item : list.items) {
            int at = list.items.indexOf(item);
            String title = "Fallback " + (at + 1);
            Button up = Ui.iconButton(
                    Feather.ARROW_UP,
                    "Try " + lower(title) + " earlier",
                    () -> reshape(() -> {
                        Collections.swap(list.items, at, at - 1);
                        return item;
                    }));
            Ui.show(up, at > 0);
            HBox head = Ui.row(
                    Ui.label(title, "strong"),
                    Ui.spacer(),
                    up,
                    remover("Remove " + lower(title), () -> list.items.remove(item), list));
            // A fallback has one entry, which needs no heading of its own.
            FormEntry only = item.entries.get(0);
            Node body = item.entries.size() == 1
                    ? Ui.id(place.in(only.key).id, body(only, place.in(only.key).under(title)))
                    : section(item, place.under(title));
            box.getChildren().add(Ui.styled(new VBox(6, head, noted(item, body)), "nested"));
        }
        box.getChildren().add(adder("Add fallback", place, list::add));
        return box;
    }

    private static String title(SchemaKey key) {
        if (key.field() == null || !key.title().isEmpty()) {
            return key.label().replace(" config", "");
        }
        return switch (key.field()) {
            case LABEL_SELECTOR -> "Selector";
            case FALLBACK_STRATEGY, GROUP_FALLBACKS -> "Fallbacks";
            case STRATEGY -> key.name().startsWith("placement_group") ? "Bundles' strategy" : "Strategy";
            default -> key.label();
        };
    }

    private static String lower(String title) {
        return Character.toLowerCase(title.charAt(0)) + title.substring(1);
    }

    private static TextField plain(String prompt, String text) {
        TextField field = new TextField(text);
        field.setPromptText(prompt);
        field.setPrefColumnCount(4);
        return field;
    }

    private TextField committing(TextField field, Consumer<String> store) {
        field.textProperty().addListener((property, before, after) -> {
            store.accept(after);
            model.commit();
        });
        return field;
    }

    private Button adder(String text, Place place, Supplier<Object> change) {
        Button button = Ui.button(text, Feather.PLUS, () -> reshape(change), "quiet");
        button.setAccessibleText(place.name(text));
        return button;
    }

    private Button remover(String tip, Runnable change, Object owner) {
        return Ui.iconButton(
                Feather.X,
                tip,
                () -> reshape(() -> {
                    change.run();
                    return owner;
                }));
    }

    private static HBox field(String title, String tip, Control control) {
        Label label = Ui.wrapped(title, "muted", "builder-label");
        Ui.tip(label, () -> tip);
        label.setLabelFor(control);
        return Ui.row(label, Ui.growing(control));
    }
}
