package dev.berth.engine.format.placeholder;

import dev.berth.engine.format.template.TemplateValue;
import dev.berth.engine.format.template.TemplateValueReader;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The values of placeholders that a repository's own files set.
 *
 * @param shared those for every input
 * @param ofTerraformTemplates by the name of a file that Terraform fills, the variables that it passes
 */
public record TemplateVariables(Map<String, TemplateValue> shared, Map<String, TemplateValue> ofTerraformTemplates) {
    public static final TemplateVariables NONE = new TemplateVariables(Map.of(), Map.of());

    /** Returns these values laid over others. */
    public TemplateVariables over(TemplateVariables lower) {
        return new TemplateVariables(
                overlaid(lower.shared, shared), overlaid(lower.ofTerraformTemplates, ofTerraformTemplates));
    }

    /** Types the values that were given as text. */
    public static Map<String, TemplateValue> typed(Map<String, String> texts) {
        Map<String, TemplateValue> values = new LinkedHashMap<>();
        texts.forEach((name, text) -> values.put(name, TemplateValueReader.typed(text)));
        return values;
    }

    /** Returns the values for one file: the shared ones, over those what Terraform passes, and over all the user's own. */
    public Map<String, TemplateValue> forFile(String file, Map<String, String> usersOwn) {
        Map<String, TemplateValue> passed =
                ofTerraformTemplates.get(file) instanceof TemplateValue.Mapping mapping ? mapping.entries() : Map.of();
        Map<String, TemplateValue> found = overlaid(shared, passed);
        // What a source could not compute is asked for by the placeholder's own name, which is the one that `--var`
        // sets.
        found.replaceAll(
                (name, value) -> value instanceof TemplateValue.Unknown ? new TemplateValue.Unknown(name) : value);
        return overlaid(found, typed(usersOwn));
    }

    private static Map<String, TemplateValue> overlaid(
            Map<String, TemplateValue> lower, Map<String, TemplateValue> upper) {
        Map<String, TemplateValue> all = new LinkedHashMap<>(lower);
        all.putAll(upper);
        return all;
    }
}
