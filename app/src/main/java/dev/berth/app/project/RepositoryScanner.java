package dev.berth.app.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.berth.app.store.LocalFiles;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.format.document.YamlWriter;
import dev.berth.engine.input.FileType;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.wording.Words;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks through a repository for its clusters and their code. It renders and runs nothing. */
final class RepositoryScanner {
    private static final int MOST_FILES = 200_000;
    private static final int LARGEST = 1 << 20;
    private static final Pattern PASSED_OVER =
            Pattern.compile("\\..*|node_modules|venv|site-packages|__pycache__|target");
    private static final Pattern CLUSTER = Pattern.compile(
            "(?m)^\\s*\"?(headGroupSpec|available_node_types)\"?:|^cluster:[\\s\\S]*\\b(nodes|node_types):");
    private static final Pattern WORK = Pattern.compile("(?m)^workloads:|^applications:[\\s\\S]*\\bimport_path:");
    private static final Pattern PRICES =
            Pattern.compile("(?m)^prices:[\\s\\S]*\\bper_hour\\b|\\A\\W*(node_type|label_selector)\\b.*\\bper_hour\\b");
    private static final Pattern LEADS_TO_CODE = Pattern.compile("\\b(entrypoint|import_path):");
    private static final Pattern GROUPS =
            Pattern.compile("(?m)^\\s*(head|worker|additionalWorkerGroups|workerGroups):");
    private static final Pattern USES_RAY = Pattern.compile("(?m)^\\s*(import|from) ray\\b");
    private static final Pattern STARTS =
            Pattern.compile("__main__|(?m)^(\\S.*)?\\b(ray\\.(init|get)|serve\\.run|\\.fit|\\.remote)\\(");

    private final Path root;
    private final Map<Path, String> texts = new TreeMap<>();
    private final List<String> unread = new ArrayList<>();
    private final Set<Path> taken = new HashSet<>();
    private final Map<String, MapBuilder> environments = new LinkedHashMap<>();

    /** The environments whose manifests say themselves what runs. */
    private final Set<String> leading = new HashSet<>();

    RepositoryScanner(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    /** Links to folders are not followed. */
    static List<Path> files(Path root) {
        List<Path> found = new ArrayList<>();
        Deque<File> folders =
                new ArrayDeque<>(List.of(root.toAbsolutePath().normalize().toFile()));
        for (int seen = 0; !folders.isEmpty(); ) {
            for (File entry : requireNonNullElse(folders.pop().listFiles(), new File[0])) {
                if (++seen > MOST_FILES) {
                    throw FileTree.refuse(
                            root, "There are more than " + MOST_FILES + " files here. Choose a folder further down.");
                }
                if (PASSED_OVER.matcher(entry.getName()).matches()) {
                    continue;
                }
                if (entry.isDirectory() && !Files.isSymbolicLink(entry.toPath())) {
                    folders.push(entry);
                } else if (isWorthReading(entry.getName())
                        && !entry.isDirectory()
                        && (entry.isFile() || !entry.exists())) {
                    found.add(entry.toPath());
                }
            }
        }
        Collections.sort(found);
        return found;
    }

    /** Repositories hold large data sets as CSV, so only those that are named as prices are read. */
    private static boolean isWorthReading(String name) {
        return RenderSandbox.isSource(name)
                || (FileType.PRICE_LIST.matches(name)
                        && name.toLowerCase(Locale.ROOT).contains("price"));
    }

    Optional<String> propose() {
        for (Path file : files(root)) {
            try {
                texts.put(
                        file,
                        file.toFile().length() > LARGEST
                                ? skipped(file, "It is larger than 1 MiB.")
                                : new LocalFiles().read(file).text());
            } catch (InputException noText) {
                texts.put(file, skipped(file, String.valueOf(noText.getMessage())));
            }
        }
        charts();
        overlays();
        for (Path file : free(CLUSTER)) {
            add(stem(file), new MapBuilder().put("files", List.of(name(file))), List.of(file));
        }
        return environments.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "# Paths are relative to this file. `berth plan --env NAME` picks an environment; the first is the default.\n"
                                + String.join("", unread)
                                + YamlWriter.document(new MapBuilder()
                                        .put("version", 1)
                                        .put("environments", withWork())
                                        .map()));
    }

    /**
     * Notes a file that cannot be read. What can be made of its bytes still tells whether it belongs to an environment, where
     * the plan will then say that it is unread.
     */
    private String skipped(Path file, String why) {
        String glimpse;
        try (InputStream in = Files.newInputStream(file)) {
            glimpse = new String(in.readNBytes(LARGEST), UTF_8);
        } catch (IOException unreadable) {
            glimpse = "";
        }

        if (file.toFile().length() <= LARGEST || !FileType.JSON.matches(FileTree.name(file))) {
            unread.add("# Not read in full: " + name(file).replaceAll("\\R", " ") + ". " + why + "\n");
        }
        return glimpse;
    }

    private List<Path> free(Pattern content) {
        return Lists.filter(
                texts.keySet(), file -> !taken.contains(file) && LocalFiles.isInput(file) && has(file, content));
    }

    private boolean has(Path file, Pattern content) {
        return content.matcher(texts.getOrDefault(file, "")).find();
    }

    private List<Path> under(Path folder) {
        return Lists.filter(texts.keySet(), file -> file.startsWith(folder));
    }

    private void charts() {
        List<Path> all = texts.keySet().stream()
                .filter(file -> FileTree.name(file).equals(HelmRenderer.CHART))
                .map(FileTree::parent)
                .toList();
        List<Path> charts = Lists.filter(
                all,
                chart -> all.stream().noneMatch(outer -> chart.startsWith(outer.resolve("charts")))
                        && (texts.getOrDefault(chart.resolve(HelmRenderer.CHART), "")
                                        .contains("ray-cluster")
                                || under(chart.resolve("templates")).stream().anyMatch(file -> has(file, CLUSTER))));
        all.forEach(chart -> taken.addAll(under(chart.resolve("templates"))));
        List<Path> values = Lists.filter(
                texts.keySet(),
                file -> !taken.contains(file)
                        && FileType.YAML.matches(FileTree.name(file))
                        && !(FileTree.name(file).equals(HelmRenderer.VALUES) && all.contains(FileTree.parent(file)))
                        && !texts.getOrDefault(file, "").matches("(?s)(.*\\n)?(apiVersion|services):.*")
                        && (has(file, GROUPS)
                                || (ProjectInputCollector.isValues(file) && charts.contains(FileTree.parent(file)))));
        for (Path chart : charts) {
            List<Path> own = Lists.filter(values, file -> chart.equals(nearest(charts, file)));
            taken.addAll(own);
            List<List<Path>> stacks = new ArrayList<>();
            for (Path file : own) {
                // A plain values.yaml is what the other values files beside it build on.
                Path shared = file.resolveSibling(HelmRenderer.VALUES);
                if (!file.equals(shared)) {
                    stacks.add(own.contains(shared) ? List.of(shared, file) : List.of(file));
                } else if (own.stream()
                                .filter(other -> FileTree.parent(other).equals(FileTree.parent(file)))
                                .count()
                        == 1) {
                    stacks.add(List.of(file));
                }
            }
            for (List<Path> stack : stacks.isEmpty() ? List.of(List.<Path>of()) : stacks) {
                MapBuilder helm =
                        new MapBuilder().put("chart", name(chart)).putSome("values", Lists.map(stack, this::name));
                add(
                        stack.isEmpty() ? FileTree.name(chart) : stem(stack.get(stack.size() - 1)),
                        new MapBuilder().put("helm", helm),
                        Stream.concat(stack.stream(), under(chart).stream().filter(file -> !own.contains(file)))
                                .toList());
            }
        }
    }

    private static Path nearest(List<Path> charts, Path file) {
        return Collections.min(
                charts, Comparator.comparingInt(chart -> chart.relativize(file).getNameCount()));
    }

    private void overlays() {
        Map<Path, List<Path>> bases = new TreeMap<>();
        for (Path file : Lists.filter(texts.keySet(), each -> KustomizeRenderer.NAMES.contains(FileTree.name(each)))) {
            bases.put(
                    FileTree.parent(file),
                    DocumentParser.parse(new SourceText(name(file), texts.getOrDefault(file, ""))).stream()
                            .flatMap(document -> KustomizeRenderer.bases(document).stream())
                            .map(base -> ProjectFileReader.path(file, base, base.text()))
                            .toList());
        }
        Set<Path> builtOn = bases.values().stream().flatMap(List::stream).collect(Collectors.toSet());
        for (Path folder : Lists.filter(bases.keySet(), each -> !builtOn.contains(each))) {
            List<Path> reached = new ArrayList<>(List.of(folder));
            for (int at = 0; at < reached.size(); at++) {
                reached.addAll(
                        Lists.filter(bases.getOrDefault(reached.get(at), List.of()), base -> !reached.contains(base)));
            }
            if (reached.stream().anyMatch(file -> has(file, CLUSTER))) {
                add(FileTree.name(folder), new MapBuilder().put("kustomize", name(folder)), reached);
            }
        }
        taken.addAll(builtOn);
        bases.keySet().forEach(folder -> taken.addAll(Lists.filter(under(folder), file -> has(file, CLUSTER))));
    }

    private void add(String wanted, MapBuilder environment, List<Path> files) {
        String name = Words.freeName(wanted, "-", not(environments::containsKey));
        environments.put(name, environment);
        taken.addAll(Lists.filter(files, file -> has(file, CLUSTER)));
        if (files.stream().anyMatch(file -> has(file, LEADS_TO_CODE))) {
            leading.add(name);
        }
    }

    /** Workload files and Serve configs go to every environment, and so do programs that nothing else names. */
    private Map<String, Object> withWork() {
        List<Path> work = free(WORK);
        List<Path> prices = Lists.filter(
                texts.keySet(), file -> !taken.contains(file) && !work.contains(file) && has(file, PRICES));
        List<Path> python = Lists.filter(
                texts.keySet(),
                file -> FileType.PYTHON.matches(FileTree.name(file))
                        && has(file, USES_RAY)
                        && !name(file).matches("(.*/)?(tests?/.*|test_[^/]*|conftest.py)"));
        List<String> code =
                python.stream().map(this::importRoot).distinct().map(this::name).toList();
        List<String> entrypoints = python.stream()
                .filter(file -> has(file, STARTS)
                        && work.stream()
                                .noneMatch(
                                        config -> texts.getOrDefault(config, "").contains(FileTree.name(file))))
                .map(file -> "python "
                        + (name(file).matches("[\\w./][\\w./-]*")
                                ? name(file)
                                : "'./" + name(file).replace("'", "'\\''") + "'"))
                .toList();
        Map<String, Object> all = new LinkedHashMap<>();
        environments.forEach((name, environment) -> {
            List<Object> files =
                    new ArrayList<>(environment.map().get("files") instanceof List<?> own ? own : List.of());
            files.addAll(leading.contains(name) ? List.of() : Lists.map(work, this::name));
            files.addAll(Lists.map(prices, this::name));
            all.put(
                    name,
                    environment
                            .putSome("files", files)
                            .putSome("code", code)
                            .putSome("entrypoints", leading.contains(name) ? List.of() : entrypoints)
                            .map());
        });
        return all;
    }

    private Path importRoot(Path file) {
        Path folder = FileTree.parent(file);
        while (!folder.equals(root) && texts.containsKey(folder.resolve("__init__.py"))) {
            folder = FileTree.parent(folder);
        }
        return folder;
    }

    private static String stem(Path file) {
        String stem =
                FileTree.name(file).replaceFirst("\\.\\w+$", "").replaceFirst("(?i)^values([-_.]|$)|[-_.]values$", "");
        return stem.isEmpty() ? FileTree.name(FileTree.parent(file)) : stem;
    }

    private String name(Path path) {
        return path.equals(root) ? "." : root.relativize(path).toString().replace(File.separatorChar, '/');
    }
}
