package dev.berth.engine.format.scenario;

import static dev.berth.engine.source.Words.quote;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import dev.berth.engine.cluster.Prices;
import dev.berth.engine.format.kind.Key;
import dev.berth.engine.format.kind.LabelReader;
import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.Refusals;
import dev.berth.engine.source.SourceText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads prices from a scenario, a CSV with the same keys for headings, or SkyPilot's {@code vms.csv}. */
public final class PriceReader {
    private static final String TYPE = "node_type";
    private static final String SELECTOR = "label_selector";
    private static final String AMOUNT = "per_hour";
    static final Key PRICES = Key.mapping(
                    "prices",
                    List.of(
                            Key.of(TYPE, Key.TEXT),
                            Key.of(SELECTOR, Key.SELECTOR),
                            Key.of(AMOUNT, Key.AMOUNT).needed()))
            .shaped(Key::listOf);

    private PriceReader() {}

    public static boolean isCsv(String name) {
        return name.toLowerCase(Locale.ROOT).endsWith(".csv");
    }

    static Prices read(Value list) {
        return new Prices(
                Refusals.map(list.items(), item -> {
                    item.allowOnly(Key.names(PRICES.parts()));
                    Value amount = item.require(AMOUNT);
                    return new Prices.Price(
                            item.textAt(TYPE),
                            LabelReader.selector(item.get(SELECTOR)),
                            amount(amount.text(), amount.location()));
                }),
                List.of());
    }

    static List<Map<String, Object>> write(Prices prices) {
        return Lists.map(
                prices.rules(),
                rule -> new Fields()
                        .put(TYPE, rule.nodeType())
                        .putSome(SELECTOR, rule.selector().toMap())
                        .put(AMOUNT, rule.perHour())
                        .map());
    }

    public static Prices read(SourceText csv) {
        List<Prices.Price> rules = new ArrayList<>();
        List<Prices.Offer> catalog = new ArrayList<>();
        Location at = line(csv, 1);
        try (MappingIterator<String[]> rows = new CsvMapper()
                .readerFor(String[].class)
                .with(CsvParser.Feature.WRAP_AS_ARRAY)
                .readValues(csv.text())) {
            List<String> headings = List.of();
            while (rows.hasNextValue()) {
                at = line(csv, rows.getCurrentLocation().getLineNr());
                List<String> cells = Stream.of(rows.nextValue())
                        .map(cell -> cell.replace('\u00A0', ' ').strip())
                        .toList();
                if (cells.stream().allMatch(String::isEmpty)) {
                    continue;
                }
                if (headings.isEmpty()) {
                    headings = headings(cells, at);
                } else {
                    row(headings, cells, at, rules, catalog);
                }
            }
        } catch (IOException broken) {
            throw new InputException(at, "This is not valid CSV: a quote is not closed, or text follows one.");
        }
        if (rules.isEmpty() && catalog.isEmpty()) {
            throw new InputException(
                    line(csv, 1),
                    "There is no price here. The first line is `node_type,per_hour`, and each other line a type and its price.");
        }
        return new Prices(rules, catalog);
    }

    private static Location line(SourceText csv, int number) {
        int start = Math.min(csv.text().length(), csv.startOfLine(Math.max(1, number)));
        return csv.locate(start, csv.lineEnd(start));
    }

    private static List<String> headings(List<String> cells, Location at) {
        List<String> headings =
                Lists.map(cells, cell -> cell.toLowerCase(Locale.ROOT).replace(' ', '_'));
        if (cells.get(0).startsWith("sep=")
                || (cells.size() == 1 && cells.get(0).matches("(?s).*[;\t].*"))) {
            throw new InputException(
                    at,
                    "The cells here are parted by semicolons or tabs, or a `sep=` line comes first. Save it as CSV with commas, with the headings first.");
        }
        if (!headings.containsAll(List.of("instancetype", "price"))
                && !(headings.contains(AMOUNT) && (headings.contains(TYPE) || headings.contains(SELECTOR)))) {
            throw new InputException(
                    at,
                    "The headings must hold `per_hour`, and `node_type` or `label_selector`; or be those of SkyPilot's vms.csv.");
        }
        if (Stream.of(TYPE, SELECTOR, AMOUNT).anyMatch(name -> Collections.frequency(headings, name) > 1)) {
            throw new InputException(at, "A heading is given twice.");
        }
        return headings;
    }

    private static void row(
            List<String> headings,
            List<String> cells,
            Location at,
            List<Prices.Price> rules,
            List<Prices.Offer> catalog) {
        if (cells.stream().skip(headings.size()).anyMatch(cell -> !cell.isEmpty())) {
            throw new InputException(
                    at,
                    "This row has more cells than there are headings. Write a price with a point, and quote a selector that holds a comma.");
        }
        UnaryOperator<String> cell = name -> headings.contains(name) && headings.indexOf(name) < cells.size()
                ? cells.get(headings.indexOf(name))
                : "";
        if (!headings.contains(AMOUNT)) {
            // A row without an instance prices an accelerator without its host, and a price of 0 is a missing one.
            Function<String, Optional<Double>> number = name -> Optional.of(cell.apply(name))
                    .filter(text -> !text.isEmpty())
                    .map(text -> amount(text, at))
                    .filter(amount -> amount > 0);
            if (!cell.apply("instancetype").isEmpty()) {
                catalog.add(new Prices.Offer(
                        cell.apply("instancetype"),
                        cell.apply("acceleratorname"),
                        number.apply("acceleratorcount").orElse(0.0),
                        cell.apply("region"),
                        cell.apply("availabilityzone"),
                        number.apply("price").orElse(null),
                        number.apply("spotprice").orElse(null)));
            }
            return;
        }
        if (cell.apply(TYPE).isEmpty() && cell.apply(SELECTOR).isEmpty()) {
            throw new InputException(at, "This row names neither a node type nor a selector.");
        }
        try {
            rules.add(new Prices.Price(
                    cell.apply(TYPE).isEmpty() ? null : cell.apply(TYPE),
                    LabelReader.selector(cell.apply(SELECTOR)),
                    amount(cell.apply(AMOUNT), at)));
        } catch (InputException refused) {
            throw new InputException(at, String.valueOf(refused.getMessage()));
        }
    }

    private static double amount(String text, Location at) {
        if (!text.matches("(\\d{1,9}(\\.\\d*+)?|\\.\\d++)([eE][-+]?0?\\d)?")) {
            throw new InputException(
                    at,
                    "A price is a plain number with a decimal point, such as 31.2, with no currency or thousands separator, not "
                            + quote(text) + ".");
        }
        return Double.parseDouble(text);
    }
}
