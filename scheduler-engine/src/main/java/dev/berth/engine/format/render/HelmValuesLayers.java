package dev.berth.engine.format.render;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentRewriter;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.text.SecretHeuristics;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A chart's values files. A group's values are found by its name, and inside them a field under the name that it has in the
 * manifest, or under the shorter one that KubeRay's chart gives it.
 */
final class HelmValuesLayers implements SourceLayers {
    /** The value that Berth suggests for a chart that has none for a group's labels. */
    static final String GROUP_LABELS = "rayLabels";

    private static final Pattern PLACEMENT_KEY =
            Pattern.compile("\\b(groupName|replicas|m(in|ax)Replicas|rayStartParams|nodeSelector|resources)=");

    /** The file that wins comes first. */
    private final List<DocumentValue> roots = new ArrayList<>();

    private final boolean hasGroupLabels;

    /** The name of the chart's own values file; null where that is out of sight. */
    private final @Nullable String defaults;

    HelmValuesLayers(List<SourceText> kept, @Nullable String defaults) {
        this.defaults = defaults;
        for (SourceText file :
                Lists.filter(kept, each -> !each.name().matches("(?s)(.*[/\\\\])?templates[/\\\\][^/\\\\]*|.*\\.py"))) {
            roots.add(
                    0,
                    Lists.first(SourceLayers.documents(file), DocumentValue::isMapping)
                            .orElseGet(() -> DocumentParser.blank(file)));
        }
        hasGroupLabels = kept.stream().anyMatch(file -> file.text().contains("." + GROUP_LABELS));
    }

    boolean hasGroupLabels() {
        return hasGroupLabels;
    }

    @Override
    public List<SourceValuePath> spots(DocumentValue object, List<PathStep> path) {
        List<List<PathStep>> paths = paths(path);
        return roots.stream()
                .flatMap(root -> paths.stream().map(each -> new SourceValuePath(root, each)))
                .toList();
    }

    /**
     * A value is changed on its line, unless that would reach other environments: the chart's own values, and a shared file
     * where this environment has a later one of its own, are overridden instead.
     */
    @Override
    public Optional<SourceValuePath> target(DocumentValue object, List<PathStep> path, Predicate<String> isShared) {
        Optional<SourceValuePath> written = written(object, path);
        int writtenAt = written.map(spot -> roots.indexOf(spot.from())).orElse(roots.size());
        Optional<SourceValuePath> userLine = written.filter(spot -> !isChartDefaults(spot.from()));
        if (userLine.filter(spot -> !isShared.test(spot.file())).isPresent()) {
            return userLine;
        }
        List<DocumentValue> overriding = Lists.filter(roots.subList(0, writtenAt), root -> !isChartDefaults(root));
        List<DocumentValue> plain = Lists.filter(overriding, root -> !holdsSecrets(root));
        Optional<List<PathStep>> where =
                written.or(() -> spots(object, path).stream().findFirst()).map(SourceValuePath::path);
        // A list is not merged, so an item cannot be overridden alone.
        boolean canOverride =
                userLine.isEmpty() || userLine.get().path().stream().allMatch(step -> step.key() != null);
        return Lists.first(
                        plain,
                        root -> canOverride && !isShared.test(root.location().file()))
                .flatMap(root -> where.map(steps -> new SourceValuePath(root, steps)))
                .or(() -> userLine)
                .or(() -> where.map(steps -> new SourceValuePath(
                        Stream.concat(plain.stream(), roots.stream())
                                .findFirst()
                                .orElseThrow(),
                        steps)));
    }

    private boolean isChartDefaults(DocumentValue root) {
        return root.location().file().equals(defaults);
    }

    /** A file that is named for secrets, or that has some and nothing on placement, is no place for a limit or a label. */
    private static boolean holdsSecrets(DocumentValue root) {
        String content = String.valueOf(DocumentRewriter.plain(root));
        return SecretHeuristics.isNamedForThem(root.location().file())
                || (SecretHeuristics.mayBeIn(content)
                        && !PLACEMENT_KEY.matcher(content).find());
    }

    private List<List<PathStep>> paths(List<PathStep> path) {
        List<String> tokens = Lists.map(path, PathStep::token);
        int head = tokens.indexOf("headGroupSpec");
        int workers = tokens.indexOf("workerGroupSpecs");
        if (head >= 0) {
            return inGroup(head(), PathStep.after(path, head + 1));
        }
        if (workers >= 0 && workers + 1 < path.size()) {
            return inGroup(group(String.valueOf(path.get(workers + 1).name())), PathStep.after(path, workers + 2));
        }
        if (tokens.size() < 2 || !tokens.get(0).equals("spec")) {
            return List.of();
        }
        List<PathStep> rest = PathStep.after(path, tokens.get(1).matches("rayCluster(Spec|Config)") ? 2 : 1);
        return rest.isEmpty()
                ? List.of()
                : Stream.of(
                                only((at, value) ->
                                                value.key().equals(rest.get(0).key()))
                                        .map(found -> PathStep.join(found, PathStep.after(rest, 1))),
                                head().map(found -> PathStep.join(found, rest)))
                        .flatMap(Optional::stream)
                        .toList();
    }

    private Optional<List<PathStep>> head() {
        return only((at, value) -> value.isMapping() && value.key().matches("head|headGroup(Spec)?"));
    }

    private Optional<List<PathStep>> group(String name) {
        return only((at, value) -> value.isMapping() && name.equals(PathStep.text(value, "groupName")))
                .or(() -> only((at, value) -> value.isMapping() && value.key().equals(name)))
                .or(() -> only((at, value) -> at.size() == 2 && name.equals(PathStep.nameOf(value))))
                // The default of KubeRay's chart, whose own values are out of sight when it is no folder.
                .or(() -> only(
                        (at, value) -> name.equals("workergroup") && value.key().equals("worker")));
    }

    private List<List<PathStep>> inGroup(Optional<List<PathStep>> group, List<PathStep> rest) {
        String text = rest.stream().map(step -> step.token() + "/").collect(joining());
        List<List<PathStep>> ways = new ArrayList<>();
        if (text.startsWith("template/spec/containers/0/env/")) {
            ways.add(PathStep.join(PathStep.keys("containerEnv"), PathStep.after(rest, 5)));
        }
        if (text.startsWith("template/spec/containers/0/")) {
            ways.add(PathStep.after(rest, 4));
        } else if (text.startsWith("template/spec/") || text.startsWith("template/metadata/")) {
            ways.add(PathStep.after(rest, 2));
        } else if (text.startsWith("labels/") && hasGroupLabels) {
            ways.add(PathStep.join(PathStep.keys(GROUP_LABELS), PathStep.after(rest, 1)));
        }
        ways.add(rest);
        if (text.equals("groupName/")) {
            ways.add(List.of());
        }
        return group.map(found -> Lists.map(ways, way -> PathStep.join(found, way)))
                .orElse(List.of());
    }

    /** The path that passes a test, if it is the same one in every file. */
    private Optional<List<PathStep>> only(BiPredicate<List<PathStep>, DocumentValue> wanted) {
        Set<List<PathStep>> found = new HashSet<>();
        roots.forEach(root -> search(root, List.of(), wanted, found));
        return found.size() == 1 ? found.stream().findFirst() : Optional.empty();
    }

    private static void search(
            DocumentValue at,
            List<PathStep> path,
            BiPredicate<List<PathStep>, DocumentValue> wanted,
            Set<List<PathStep>> found) {
        if (wanted.test(path, at)) {
            found.add(path);
            return;
        }
        for (int index = 0; index < PathStep.children(at).size(); index++) {
            search(
                    PathStep.children(at).get(index),
                    PathStep.join(path, List.of(PathStep.into(at, index))),
                    wanted,
                    found);
        }
    }
}
