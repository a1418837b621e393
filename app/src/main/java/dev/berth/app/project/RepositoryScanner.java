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

/**
 * Scans a repository for Ray clusters, workloads and code, and proposes a {@code berth.yaml} for them. It renders and
 * runs nothing.
 */
final class RepositoryScanner {
    private static final int MOST_FILES = 200_000;
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final Pattern IGNORED_NAMES =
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
    private static final Pattern STARTS_WORK =
            Pattern.compile("__main__|(?m)^(\\S.*)?\\b(ray\\.(init|get)|serve\\.run|\\.fit|\\.remote)\\(");

    private final Path root;
    private final Map<Path, String> texts = new TreeMap<>();
    private final List<String> unread = new ArrayList<>();
    private final Set<Path> assigned = new HashSet<>();
    private final Map<String, MapBuilder> environments = new LinkedHashMap<>();

    /**
     * The environments whose manifests name their own entrypoint or import path, and so need no workload files or
     * entrypoints added.
     */
    private final Set<String> namingOwnWork = new HashSet<>();

    RepositoryScanner(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    /** Lists the files under a folder that may be inputs. Symbolic links to folders are not followed. */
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
                if (IGNORED_NAMES.matcher(entry.getName()).matches()) {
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

    /**
     * Returns whether a file may be an input. A CSV file counts only if its name contains {@code price}, because
     * repositories hold large data sets as CSV.
     */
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
                        file.toFile().length() > MAX_FILE_BYTES
                                ? skipped(file, "It is larger than 1 MiB.")
                                : new LocalFiles().read(file).text());
            } catch (InputException noText) {
                texts.put(file, skipped(file, String.valueOf(noText.getMessage())));
            }
        }
        charts();
        overlays();
        for (Path file : unassigned(CLUSTER)) {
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
     * Records that a file cannot be read in full, and returns its first bytes as text. That is enough to assign the
     * file to an environment, whose plan then reports it as unread.
     */
    private String skipped(Path file, String why) {
        String prefix;
        try (InputStream in = Files.newInputStream(file)) {
            prefix = new String(in.readNBytes(MAX_FILE_BYTES), UTF_8);
        } catch (IOException unreadable) {
            prefix = "";
        }

        if (file.toFile().length() <= MAX_FILE_BYTES || !FileType.JSON.matches(FileTree.name(file))) {
            unread.add("# Not read in full: " + name(file).replaceAll("\\R", " ") + ". " + why + "\n");
        }
        return prefix;
    }

    private List<Path> unassigned(Pattern content) {
        return Lists.filter(
                texts.keySet(), file -> !assigned.contains(file) && LocalFiles.isInput(file) && has(file, content));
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
        all.forEach(chart -> assigned.addAll(under(chart.resolve("templates"))));
        List<Path> values = Lists.filter(
                texts.keySet(),
                file -> !assigned.contains(file)
                        && FileType.YAML.matches(FileTree.name(file))
                        && !(FileTree.name(file).equals(HelmRenderer.VALUES) && all.contains(FileTree.parent(file)))
                        && !texts.getOrDefault(file, "").matches("(?s)(.*\\n)?(apiVersion|services):.*")
                        && (has(file, GROUPS)
                                || (ProjectInputCollector.isValues(file) && charts.contains(FileTree.parent(file)))));
        for (Path chart : charts) {
            List<Path> chartValues = Lists.filter(values, file -> chart.equals(nearest(charts, file)));
            assigned.addAll(chartValues);
            List<List<Path>> stacks = new ArrayList<>();
            for (Path file : chartValues) {
                // Treat a plain values.yaml as the shared base of the other values files in its folder.
                Path shared = file.resolveSibling(HelmRenderer.VALUES);
                if (!file.equals(shared)) {
                    stacks.add(chartValues.contains(shared) ? List.of(shared, file) : List.of(file));
                } else if (chartValues.stream()
                                .filter(other -> FileTree.parent(other).equals(FileTree.parent(file)))
                                .count()
                        == 1) {
                    stacks.add(List.of(file));
                }
            }
            for (List<Path> stack : stacks.isEmpty() ? List.of(List.<Path>of()) : stacks) {
                MapBuilder helm = new MapBuilder()
                        .put("chart", name(chart))
                        .putIfNotEmpty("values", Lists.map(stack, this::name));
                add(
                        stack.isEmpty() ? FileTree.name(chart) : stem(stack.get(stack.size() - 1)),
                        new MapBuilder().put("helm", helm),
                        Stream.concat(stack.stream(), under(chart).stream().filter(file -> !chartValues.contains(file)))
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
        for (Path file : Lists.filter(texts.keySet(), path -> KustomizeRenderer.NAMES.contains(FileTree.name(path)))) {
            bases.put(
                    FileTree.parent(file),
                    DocumentParser.parse(new SourceText(name(file), texts.getOrDefault(file, ""))).stream()
                            .flatMap(document -> KustomizeRenderer.bases(document).stream())
                            .map(base -> ProjectFileReader.path(file, base, base.text()))
                            .toList());
        }
        Set<Path> builtOn = bases.values().stream().flatMap(List::stream).collect(Collectors.toSet());
        for (Path folder : Lists.filter(bases.keySet(), path -> !builtOn.contains(path))) {
            List<Path> reached = new ArrayList<>(List.of(folder));
            for (int index = 0; index < reached.size(); index++) {
                reached.addAll(Lists.filter(
                        bases.getOrDefault(reached.get(index), List.of()), base -> !reached.contains(base)));
            }
            if (reached.stream().anyMatch(file -> has(file, CLUSTER))) {
                add(FileTree.name(folder), new MapBuilder().put("kustomize", name(folder)), reached);
            }
        }
        assigned.addAll(builtOn);
        bases.keySet().forEach(folder -> assigned.addAll(Lists.filter(under(folder), file -> has(file, CLUSTER))));
    }

    private void add(String wanted, MapBuilder environment, List<Path> files) {
        String name = Words.freeName(wanted, "-", not(environments::containsKey));
        environments.put(name, environment);
        assigned.addAll(Lists.filter(files, file -> has(file, CLUSTER)));
        if (files.stream().anyMatch(file -> has(file, LEADS_TO_CODE))) {
            namingOwnWork.add(name);
        }
    }

    /**
     * Adds workload files, Serve configs and otherwise unreferenced programs to each environment whose manifests do not
     * name their own work.
     */
    private Map<String, Object> withWork() {
        List<Path> work = unassigned(WORK);
        List<Path> prices = Lists.filter(
                texts.keySet(), file -> !assigned.contains(file) && !work.contains(file) && has(file, PRICES));
        List<Path> python = Lists.filter(
                texts.keySet(),
                file -> FileType.PYTHON.matches(FileTree.name(file))
                        && has(file, USES_RAY)
                        && !name(file).matches("(.*/)?(tests?/.*|test_[^/]*|conftest.py)"));
        List<String> code =
                python.stream().map(this::importRoot).distinct().map(this::name).toList();
        List<String> entrypoints = python.stream()
                .filter(file -> has(file, STARTS_WORK)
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
                    new ArrayList<>(environment.map().get("files") instanceof List<?> listed ? listed : List.of());
            files.addAll(namingOwnWork.contains(name) ? List.of() : Lists.map(work, this::name));
            files.addAll(Lists.map(prices, this::name));
            all.put(
                    name,
                    environment
                            .putIfNotEmpty("files", files)
                            .putIfNotEmpty("code", code)
                            .putIfNotEmpty("entrypoints", namingOwnWork.contains(name) ? List.of() : entrypoints)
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
