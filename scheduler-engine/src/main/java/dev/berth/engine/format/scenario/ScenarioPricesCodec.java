package dev.berth.engine.format.scenario;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.cluster.Prices;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.format.kind.SchemaKey;
import dev.berth.engine.format.kind.SelectorAndLabelReader;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.Location;
import java.util.List;
import java.util.Map;

/** Reads and writes the prices of a scenario. */
public final class ScenarioPricesCodec {
    static final String TYPE = "node_type";
    static final String SELECTOR = "label_selector";
    static final String AMOUNT = "per_hour";
    static final SchemaKey PRICES = SchemaKey.mapping(
                    "prices",
                    List.of(
                            SchemaKey.of(TYPE, SchemaKey.TEXT),
                            SchemaKey.of(SELECTOR, SchemaKey.SELECTOR),
                            SchemaKey.of(AMOUNT, SchemaKey.AMOUNT).asRequired()))
            .mapSchema(SchemaKey::listOf);

    private ScenarioPricesCodec() {}

    static Prices read(DocumentValue list) {
        return new Prices(
                InputErrorCollector.map(list.items(), item -> {
                    item.allowOnly(SchemaKey.names(PRICES.parts()));
                    DocumentValue amount = item.require(AMOUNT);
                    return new Prices.Price(
                            item.textAt(TYPE),
                            SelectorAndLabelReader.selector(item.get(SELECTOR)),
                            amount(amount.text(), amount.location()));
                }),
                List.of());
    }

    static List<Map<String, Object>> write(Prices prices) {
        return Lists.map(
                prices.rules(),
                rule -> new MapBuilder()
                        .put(TYPE, rule.nodeType())
                        .putIfNotEmpty(SELECTOR, rule.selector().toMap())
                        .put(AMOUNT, rule.perHour())
                        .map());
    }

    static double amount(String text, Location location) {
        if (!text.matches("(\\d{1,9}(\\.\\d*+)?|\\.\\d++)([eE][-+]?0?\\d)?")) {
            throw new InputException(
                    location, "A price is a plain number, such as 31.2, with no currency, not " + quote(text) + ".");
        }
        return Double.parseDouble(text);
    }
}
