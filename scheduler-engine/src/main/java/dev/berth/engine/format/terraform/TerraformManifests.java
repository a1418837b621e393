package dev.berth.engine.format.terraform;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.ExpandedText;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.template.TemplateExpander;
import dev.berth.engine.format.template.TemplateValue;
import dev.berth.engine.format.template.TemplateValue.Mapping;
import dev.berth.engine.format.template.TemplateValue.Text;
import dev.berth.engine.format.template.TemplateValueWriter;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceRange;
import dev.berth.engine.text.SourceText;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the Kubernetes objects that a {@code .tf} file applies. */
public final class TerraformManifests {
    private static final Set<String> RESOURCE_TYPES = Set.of("kubectl_manifest", "kubernetes_manifest", "k8s_manifest");
    private static final Pattern WANTED_KIND = Pattern.compile("\\bkind\"?\\s*:\\s*[\"']?(Ray[A-Z]|ConfigMap)");

    private TerraformManifests() {}

    /** Returns the Ray objects and ConfigMaps of a file. The rest of its module is read through {@code files}. */
    public static List<DocumentValue> of(SourceText file, FileResolver files, Map<String, TemplateValue> given) {
        FileResolver.Listing listing = files.listAround(file.name(), TerraformProject::isTerraformFile);
        Map<String, Optional<SourceText>> read = new HashMap<>(Map.of(listing.own(), Optional.of(file)));
        TerraformProject project = new TerraformProject(
                Stream.concat(Stream.of(listing.own()), listing.paths().stream())
                        .toList(),
                path -> read.computeIfAbsent(path, unused -> read(files, file, relative(listing.own(), path))),
                given);
        List<DocumentValue> documents = new ArrayList<>();
        for (TerraformBlock resource : project.moduleOf(listing.own()).resourcesIn(file, RESOURCE_TYPES)) {
            Stream.of("yaml_body", "manifest", "content")
                    .flatMap(name -> resource.attribute(name).stream())
                    .map(body -> text(body, resource.range()))
                    .filter(text -> WANTED_KIND.matcher(text.asWritten()).find())
                    .forEach(text -> documents.addAll(DocumentParser.parse(text)));
        }
        return documents;
    }

    private static ExpandedText text(TemplateValue body, SourceRange resource) {
        if (body instanceof Mapping mapping && mapping.decodedFrom() != null) {
            return mapping.decodedFrom();
        }
        return body instanceof Text text
                ? text.expanded()
                : TemplateExpander.textOf(TemplateValueWriter.yaml(body), resource);
    }

    private static Optional<SourceText> read(FileResolver files, SourceText from, String path) {
        try {
            return Optional.of(files.resolve(from.name(), path));
        } catch (FileNotFoundException absent) {
            return Optional.empty();
        } catch (IOException unreadable) {
            throw new InputException(from.name(), "Cannot read " + quote(path) + ": " + unreadable.getMessage() + ".");
        }
    }

    /** Returns the way from a file's folder to another file, where both are given from the root. */
    private static String relative(String from, String to) {
        String folder = from.substring(0, from.lastIndexOf('/') + 1);
        String up = "";
        while (!to.startsWith("/") && !to.startsWith(folder)) {
            folder = folder.substring(0, folder.lastIndexOf('/', folder.length() - 2) + 1);
            up += "../";
        }
        return to.startsWith("/") ? to : up + to.substring(folder.length());
    }
}
