package dev.berth.engine.format;

import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.kubernetes.LargeKubectlListReader;
import dev.berth.engine.format.placeholder.DiscoveredPlaceholderValues;
import dev.berth.engine.format.placeholder.EmbeddedManifestFinder;
import dev.berth.engine.format.placeholder.ManifestTemplate;
import dev.berth.engine.format.placeholder.ScriptConstants;
import dev.berth.engine.format.template.TemplateValue;
import dev.berth.engine.format.terraform.TerraformManifests;
import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns one input into its documents: parses it, fills its placeholders, or evaluates it as Terraform. */
public final class InputDocumentReader {
    private InputDocumentReader() {}

    /** Returns the documents of an input. A Python program and a price list have none. */
    public static List<DocumentValue> of(SourceText source, FileResolver files, ManifestOptions options) {
        if (FileType.isProgram(source.name()) || FileType.PRICE_LIST.matches(source.name())) {
            return List.of();
        }
        Optional<LargeKubectlListReader> printed = LargeKubectlListReader.of(source);
        if (printed.isPresent()) {
            return printed.get().otherDocuments();
        }
        DiscoveredPlaceholderValues found = options.foundVariables();
        Map<String, TemplateValue> values = found.forFile(source.name(), options.variables());
        if (FileType.TERRAFORM.matches(source.name())) {
            return TerraformManifests.of(source, files, values);
        }
        if (EmbeddedManifestFinder.isHolder(source)) {
            return embeddedIn(source, values);
        }
        return ManifestTemplate.parse(
                source,
                values,
                found.ofTerraformTemplates().containsKey(source.name()),
                InputDocumentReader::isScenario);
    }

    private static List<DocumentValue> embeddedIn(SourceText holder, Map<String, TemplateValue> given) {
        List<SourceText> objects = EmbeddedManifestFinder.objectsIn(holder);
        if (objects.isEmpty() && !FileType.YAML.matches(holder.name())) {
            throw new InputException(
                    holder.name(),
                    "This file holds no whole RayCluster, RayJob or RayService. To plan a script's commands, give them with `--entrypoint`.");
        }
        Map<String, TemplateValue> values = new HashMap<>(DiscoveredPlaceholderValues.typed(
                EmbeddedManifestFinder.isScript(holder) ? ScriptConstants.of(holder) : Map.of()));
        values.putAll(given);
        return objects.stream()
                .flatMap(object -> ManifestTemplate.parse(object, values, false, document -> false).stream())
                .toList();
    }

    private static boolean isScenario(DocumentValue document) {
        return document.isMapping() && InputDocumentKind.of(document) == InputDocumentKind.SCENARIO;
    }
}
