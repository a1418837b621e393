package dev.berth.engine.format.kind;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.engine.input.InputException;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.text.Location;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads label selectors and node labels, and refuses those that Ray refuses. */
public final class SelectorAndLabelReader {
    private SelectorAndLabelReader() {}

    public static Selector selector(@Nullable DocumentValue mapping) {
        if (mapping == null || mapping.isNull()) {
            return Selector.ANY;
        }
        return new Selector(InputErrorCollector.map(mapping.entries(), entry -> {
            String text = text(entry);
            refuseIf(entry, Labels.keyProblem(entry.key()).or(() -> Labels.selectorProblem(text)));
            return new Clause(entry.key(), entry.reading().text(), entry);
        }));
    }

    /**
     * Parses a selector written on one line, either as {@code zone=in(a,b),ray.io/market-type=!spot} or as a JSON
     * object.
     */
    public static Selector selector(String line) {
        SourceText source = new SourceText("selector", line);
        if (line.strip().startsWith("{")) {
            return selector(DocumentParser.parseStrictly(source).get(0));
        }
        List<Clause> clauses = new ArrayList<>();
        int start = 0;
        boolean inList = false;
        for (int index = 0; index <= line.length() && !line.isBlank(); index++) {
            char c = index < line.length() ? line.charAt(index) : ',';
            inList = index < line.length() && (c == '(' || (inList && c != ')'));
            if (c == ',' && !inList) {
                clauses.add(clause(line.substring(start, index), source.locate(start, index)));
                start = index + 1;
            }
        }
        return new Selector(clauses);
    }

    private static Clause clause(String pair, Location location) {
        int equals = pair.indexOf('=');
        if (equals < 0) {
            throw new InputException(
                    location,
                    "Expected key=value, as in zone=in(a,b),ray.io/market-type=!spot, not " + quote(pair) + ".");
        }
        String key = pair.substring(0, equals).strip();
        String text = pair.substring(equals + 1).strip();
        if (key.endsWith("!")) {
            throw new InputException(
                    location,
                    "Ray negates the value: write "
                            + quote(key.substring(0, key.length() - 1).strip() + "=!" + text) + ".");
        }
        Optional<String> problem = Labels.keyProblem(key).or(() -> Labels.selectorProblem(text));
        if (problem.isPresent()) {
            throw new InputException(location, problem.get());
        }
        return new Clause(key, text, null);
    }

    /** Reads node labels from a mapping, or from a string in the format of {@code ray start --labels}. */
    public static Map<String, String> labels(@Nullable DocumentValue value) {
        Map<String, String> labels = new LinkedHashMap<>();
        if (value == null) {
            return labels;
        }
        if (value.isScalar()) {
            pairs(value).forEach((key, text) -> put(labels, key, text, value));
        } else {
            InputErrorCollector.each(value.entries(), entry -> put(labels, entry.key(), text(entry), entry));
        }
        return labels;
    }

    /** Splits a string of the form {@code k=v,k2=v2} into pairs, without validating them as labels. */
    public static Map<String, String> pairs(DocumentValue string) {
        Map<String, String> pairs = new LinkedHashMap<>();
        String text = string.text().replaceFirst("^\"(.*)\"$", "$1");
        for (String pair : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            String[] parts = pair.split("=", -1);
            if (parts.length != 2) {
                throw string.refuse("Labels in a string are key=value pairs between commas, not " + quote(pair) + ".");
            }
            pairs.put(parts[0].strip(), parts[1].strip());
        }
        return pairs;
    }

    private static void put(Map<String, String> labels, String key, String text, DocumentValue value) {
        refuseIf(value, Labels.keyProblem(key).or(() -> Labels.valueProblem(text)));
        labels.put(key, text);
    }

    private static String text(DocumentValue entry) {
        if (entry.isNull()) {
            throw entry.refuse("The label " + quote(entry.key()) + " has no value"
                    + (entry.text().isEmpty() ? "" : " (" + quote(entry.text()) + ")")
                    + ", which Ray refuses. Give it one, in quotes if it is meant as text, or leave the key out.");
        }
        if (entry.isList()) {
            throw entry.refuse("The label " + quote(entry.key())
                    + " takes one value, not a list. To select any of several, write \"in(a,b)\".");
        }
        return entry.text();
    }

    private static void refuseIf(DocumentValue value, Optional<String> problem) {
        if (problem.isPresent()) {
            throw value.refuse(problem.get());
        }
    }
}
