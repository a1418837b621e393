package dev.berth.engine.format.template;

import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.YamlDialect;
import dev.berth.engine.format.template.TemplateValue.Decimal;
import dev.berth.engine.format.template.TemplateValue.Flag;
import dev.berth.engine.format.template.TemplateValue.Mapping;
import dev.berth.engine.format.template.TemplateValue.Sequence;
import dev.berth.engine.format.template.TemplateValue.Text;
import dev.berth.engine.format.template.TemplateValue.Unknown;
import dev.berth.engine.text.SourceRange;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Turns a YAML or JSON document into a value. */
public final class TemplateValueReader {
    private TemplateValueReader() {}

    /** Converts a value, giving its unquoted scalars the types that {@code dialect} does. */
    public static TemplateValue read(DocumentValue value, YamlDialect dialect) {
        if (value.unfilled() != null && (!value.isScalar() || !value.isQuoted())) {
            return new Unknown(value.unfilled().name());
        }
        if (value.isMapping()) {
            Map<String, TemplateValue> entries = new LinkedHashMap<>();
            Map<String, SourceRange> keys = new HashMap<>();
            for (DocumentValue entry : value.entries()) {
                entries.put(entry.key(), read(entry, dialect));
                keys.put(entry.key(), entry.keyRange());
            }
            return new Mapping(entries, keys);
        }
        if (value.isList()) {
            return new Sequence(
                    value.items().stream().map(item -> read(item, dialect)).toList());
        }
        if (value.withDialect(dialect).isNull()) {
            return TemplateValue.NULL;
        }
        YamlDialect.Reading reading = value.readingAs(dialect);
        return switch (reading.type()) {
            case BOOLEAN -> new Flag(reading.text().equals("True"));
            case NUMBER -> new Decimal(new BigDecimal(reading.text()));
            default -> new Text(value.content());
        };
    }
}
