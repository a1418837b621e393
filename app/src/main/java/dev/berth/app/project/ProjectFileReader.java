package dev.berth.app.project;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.input.InputErrorCollector;
import dev.berth.service.live.ConnectionSettings;
import dev.berth.service.project.Project;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Reads {@code berth.yaml}. */
final class ProjectFileReader {
    private ProjectFileReader() {}

    /**
     * Returns whether a file is a project file. The content is checked too, because a scenario or manifest may also be
     * named {@code berth.yaml}.
     */
    static boolean isProjectFile(FileTree tree, Path file) {
        return FileTree.name(file).equals(Project.FILE)
                && tree.isFile(file)
                && !Pattern.compile(
                                "(?m)(^|^\\{.*\")(cluster|workloads|apiVersion|applications|available_node_types)\"?:")
                        .matcher(tree.text(file).text())
                        .find();
    }

    static Project read(FileTree tree, Path file) {
        List<DocumentValue> documents = DocumentParser.parse(tree.text(file));
        if (documents.size() != 1) {
            throw FileTree.refuse(file, "This must hold one document, with `version` and `environments`.");
        }
        DocumentValue root = documents.get(0);
        root.find("version").ifPresent(version -> version.oneOf(List.of("1")));
        root.allowOnly(List.of("version", "environments"));
        DocumentValue environments = root.require("environments");
        if (environments.entries().isEmpty()) {
            throw environments.refuse("There is no environment here.");
        }
        return new Project(file, InputErrorCollector.map(environments.entries(), item -> environment(file, item)));
    }

    private static Project.Environment environment(Path file, DocumentValue value) {
        if (value.isNull()) {
            return new Project.Environment(value.key(), null, null, List.of(), List.of(), List.of(), null, false);
        }
        value.allowOnly(List.of("helm", "kustomize", "files", "code", "entrypoints", "live", "allow_unknown"));
        return new Project.Environment(
                value.key(),
                value.find("helm").map(helm -> chart(file, helm)).orElse(null),
                value.find("kustomize")
                        .map(folder -> path(file, folder, folder.text()))
                        .orElse(null),
                paths(file, value, "files"),
                paths(file, value, "code"),
                Lists.map(value.itemsAt("entrypoints"), DocumentValue::text),
                value.find("live").map(live -> connection(value.key(), live)).orElse(null),
                value.flagAt("allow_unknown"));
    }

    private static Project.Chart chart(Path file, DocumentValue helm) {
        helm.allowOnly(List.of("chart", "values"));
        DocumentValue chart = helm.require("chart");
        Path folder = path(file, chart, chart.text().replace(":", ""));
        return new Project.Chart(chart.text(), folder, paths(file, helm, "values"), chart.location());
    }

    /**
     * Reads an environment's {@code live} connection. It is given no token, because the address comes from the
     * repository and not from the user.
     */
    private static ConnectionSettings connection(String name, DocumentValue live) {
        live.allowOnly(List.of("address", "raycluster", "namespace", "context"));
        return new ConnectionSettings(
                name,
                live.require("address").text(),
                "",
                false,
                false,
                null,
                live.textAt("raycluster"),
                live.textAt("namespace"),
                live.textAt("context"));
    }

    private static List<Path> paths(Path file, DocumentValue owner, String key) {
        return Lists.map(owner.itemsAt(key), item -> path(file, item, item.text()));
    }

    static Path path(Path file, DocumentValue written, String name) {
        try {
            return file.resolveSibling(name).normalize();
        } catch (InvalidPathException odd) {
            throw written.mustBe("a path");
        }
    }
}
