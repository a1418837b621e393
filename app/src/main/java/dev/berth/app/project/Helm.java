package dev.berth.app.project;

import static dev.berth.engine.source.Words.quote;

import dev.berth.engine.format.render.Renderer;
import dev.berth.engine.format.render.Rendering;
import dev.berth.engine.format.tree.Documents;
import dev.berth.engine.format.tree.Morph;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.SourceText;
import dev.berth.port.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code helm template}, with no plugins, no post-renderer and no cluster. */
record Helm(Project.Chart chart, Tree tree, Map<String, String> environment, Stage.Memory memory) implements Renderer {
    static final String CHART = "Chart.yaml";
    static final String VALUES = "values.yaml";
    private static final String ALLOWED = "BERTH_CHART_SOURCES";

    /** A schema may name others by their addresses, which Helm would fetch. */
    private static final String NO_SCHEMAS = "--skip-schema-validation";

    private static final int DEEPEST = 20;

    @Override
    public Rendering render(Map<String, SourceText> edited) {
        Stage stage = new Stage(tree, edited, chart.written());
        boolean local = tree.isFile(chart.folder().resolve(CHART));
        Path defaults = chart.folder().resolve(VALUES);
        if (local) {
            copy(stage, chart.folder(), 0);
            borrowDependencies(stage);
            if (tree.isFile(defaults)) {
                stage.keep(defaults);
            }
        } else {
            checkReference();
        }
        chart.values().forEach(stage::keep);
        // A syntax error is better told with its line than in Helm's words.
        chart.values().forEach(file -> Documents.parse(stage.text(file)));
        String printed =
                stage.render("helm", List.of(chart.reference(), chart.values()), memory, top -> run(top, local));
        Path beside = local ? chart.folder() : Path.of(chart.written().file()).resolveSibling("");
        return new Rendering(
                Rendering.Tool.HELM,
                new SourceText(beside.resolve("(rendered by helm)").toString(), printed),
                stage.kept());
    }

    private Program.Ended run(Path top, boolean local) {
        Program helm = Program.find("helm", environment)
                .orElseThrow(
                        () -> new InputException(
                                chart.written(),
                                "A chart is rendered with Helm. Install `helm` (https://helm.sh/docs/intro/install/), and put it on the PATH."))
                .with("HELM_PLUGINS", top.resolve(".none").toString())
                .with("HELM_NO_PLUGINS", "1")
                .with("KUBECONFIG", top.resolve(".none").toString());
        List<String> arguments = new ArrayList<>(List.of("template", NO_SCHEMAS));
        // The option's value is a line of CSV.
        chart.values()
                .forEach(file -> arguments.add(
                        "--values=\"" + Stage.copy(top, file).toString().replace("\"", "\"\"") + "\""));
        arguments.addAll(
                List.of("--", "release", local ? Stage.copy(top, chart.folder()).toString() : chart.reference()));
        Program.Ended ended = helm.run(top, arguments, chart.written());
        if (ended.complaint().contains("unknown flag: " + NO_SCHEMAS)) {
            arguments.remove(NO_SCHEMAS);
            return helm.run(top, arguments, chart.written());
        }
        return ended;
    }

    /** A repository that the user has added to Helm is agreed to; an address must be allowed. */
    private void checkReference() {
        String reference = chart.reference();
        if (reference.contains("://")) {
            if (Stream.of(environment.getOrDefault(ALLOWED, "").split(",", -1))
                    .map(source -> source.strip().replaceFirst("/$", ""))
                    .noneMatch(source -> source.matches(".+://.+") && (reference + "/").startsWith(source + "/"))) {
                throw new InputException(
                        chart.written(),
                        "Helm would connect to " + quote(reference) + " for this chart. To agree, set " + ALLOWED
                                + " to that address.");
            }
        } else if (!reference.matches("\\w[\\w.-]*/\\w[\\w.-]*") || tree.isFolder(chart.folder())) {
            throw new InputException(
                    chart.written(),
                    quote(reference) + " is no folder with a " + CHART + ", and no `repository/chart`.");
        }
    }

    private void copy(Stage stage, Path folder, int depth) {
        for (Path path : tree.list(folder)) {
            String name = Tree.name(path);
            if (name.startsWith(".") && !name.equals(".helmignore")) {
                continue;
            }
            if (tree.isFolder(path) && depth < DEEPEST) {
                copy(stage, path, depth + 1);
            } else if (tree.isFile(path)
                    && (name.endsWith(".py") || Tree.name(folder).equals("templates"))) {
                stage.keep(path);
            } else if (tree.isFile(path) && !name.equals("values.schema.json") && !isValues(path)) {
                stage.add(path, tree.bytes(path));
            }
        }
    }

    private boolean isValues(Path path) {
        return path.equals(chart.folder().resolve(VALUES)) || chart.values().contains(path);
    }

    /** Downloaded dependencies are seldom in Git. Today's serve a revision that asks for the same ones. */
    private void borrowDependencies(Stage stage) {
        Path folder = chart.folder().resolve("charts");
        Tree disk = new WorkingTree(null);
        Path file = chart.folder().resolve(CHART);
        if (tree.isPast()
                && !tree.isFolder(folder)
                && disk.isFolder(folder)
                && disk.isFile(file)
                && dependencies(tree, file).equals(dependencies(disk, file))) {
            Lists.filter(disk.list(folder), path -> Tree.name(path).endsWith(".tgz"))
                    .forEach(path -> stage.add(path, disk.bytes(path)));
        }
    }

    private static List<Object> dependencies(Tree from, Path file) {
        return Documents.parse(from.text(file)).stream()
                .flatMap(root -> root.find("dependencies").map(Morph::plain).stream())
                .toList();
    }
}
