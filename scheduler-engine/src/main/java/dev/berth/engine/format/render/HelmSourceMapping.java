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
 * Maps paths in a rendered manifest to a Helm chart's values files. A group's values are found by the group's name.
 * Within them, a field is looked up under its name in the manifest, or under the shorter name that KubeRay's chart
 * uses.
 */
final class HelmSourceMapping implements RendererSourceMapping {
    /** The values key that Berth suggests adding to a chart that has no way to set a group's Ray labels. */
    static final String GROUP_LABELS = "rayLabels";

    private static final Pattern PLACEMENT_KEY =
            Pattern.compile("\\b(groupName|replicas|m(in|ax)Replicas|rayStartParams|nodeSelector|resources)=");

    /** The root of each values file, the one with the highest precedence first. */
    private final List<DocumentValue> roots = new ArrayList<>();

    private final boolean hasGroupLabels;

    /** The name of the chart's own {@code values.yaml}, or null if it is not available. */
    private final @Nullable String defaults;

    HelmSourceMapping(List<SourceText> kept, @Nullable String defaults) {
        this.defaults = defaults;
        for (SourceText file : Lists.filter(
                kept, input -> !input.name().matches("(?s)(.*[/\\\\])?templates[/\\\\][^/\\\\]*|.*\\.py"))) {
            roots.add(
                    0,
                    Lists.first(RendererSourceMapping.documents(file), DocumentValue::isMapping)
                            .orElseGet(() -> DocumentParser.blank(file)));
        }
        hasGroupLabels = kept.stream().anyMatch(file -> file.text().contains("." + GROUP_LABELS));
    }

    boolean hasGroupLabels() {
        return hasGroupLabels;
    }

    @Override
    public List<SourceValuePath> candidates(DocumentValue object, List<PathStep> path) {
        List<List<PathStep>> paths = paths(path);
        return roots.stream()
                .flatMap(root -> paths.stream().map(steps -> new SourceValuePath(root, steps)))
                .toList();
    }

    /**
     * Returns where to write a value: normally where it is set now. To avoid affecting other environments, a value in
     * the chart's defaults is overridden instead, and so is one in a shared file if this environment has a later file
     * of its own.
     */
    @Override
    public Optional<SourceValuePath> target(DocumentValue object, List<PathStep> path, Predicate<String> isShared) {
        Optional<SourceValuePath> written = written(object, path);
        int writtenAt =
                written.map(candidate -> roots.indexOf(candidate.from())).orElse(roots.size());
        Optional<SourceValuePath> userLine = written.filter(candidate -> !isChartDefaults(candidate.from()));
        if (userLine.filter(candidate -> !isShared.test(candidate.file())).isPresent()) {
            return userLine;
        }
        List<DocumentValue> overriding = Lists.filter(roots.subList(0, writtenAt), root -> !isChartDefaults(root));
        List<DocumentValue> plain = Lists.filter(overriding, root -> !holdsSecrets(root));
        Optional<List<PathStep>> where =
                written.or(() -> candidates(object, path).stream().findFirst()).map(SourceValuePath::path);
        // Helm replaces lists whole instead of merging them, so a value inside a list cannot be overridden on its own.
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

    /**
     * Returns whether a values file is meant for secrets, so that no limit or label should be added to it. Either its
     * name says so, or it may hold secrets and has no scheduling keys.
     */
    private static boolean holdsSecrets(DocumentValue root) {
        String content = String.valueOf(DocumentRewriter.toPlainValue(root));
        return SecretHeuristics.isSecretFileName(root.location().file())
                || (SecretHeuristics.mayContainSecret(content)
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
                                uniquePath((valuePath, value) ->
                                                value.key().equals(rest.get(0).key()))
                                        .map(found -> PathStep.join(found, PathStep.after(rest, 1))),
                                head().map(found -> PathStep.join(found, rest)))
                        .flatMap(Optional::stream)
                        .toList();
    }

    private Optional<List<PathStep>> head() {
        return uniquePath((valuePath, value) -> value.isMapping() && value.key().matches("head|headGroup(Spec)?"));
    }

    private Optional<List<PathStep>> group(String name) {
        return uniquePath((valuePath, value) -> value.isMapping() && name.equals(PathStep.text(value, "groupName")))
                .or(() -> uniquePath(
                        (valuePath, value) -> value.isMapping() && value.key().equals(name)))
                .or(() ->
                        uniquePath((valuePath, value) -> valuePath.size() == 2 && name.equals(PathStep.nameOf(value))))
                // KubeRay's chart calls its default group "workergroup" and configures it under "worker". Its own
                // values.yaml, which says so, is not available for a remote chart.
                .or(() -> uniquePath((valuePath, value) ->
                        name.equals("workergroup") && value.key().equals("worker")));
    }

    private List<List<PathStep>> inGroup(Optional<List<PathStep>> group, List<PathStep> rest) {
        String text = rest.stream().map(step -> step.token() + "/").collect(joining());
        List<List<PathStep>> candidatePaths = new ArrayList<>();
        if (text.startsWith("template/spec/containers/0/env/")) {
            candidatePaths.add(PathStep.join(PathStep.keys("containerEnv"), PathStep.after(rest, 5)));
        }
        if (text.startsWith("template/spec/containers/0/")) {
            candidatePaths.add(PathStep.after(rest, 4));
        } else if (text.startsWith("template/spec/") || text.startsWith("template/metadata/")) {
            candidatePaths.add(PathStep.after(rest, 2));
        } else if (text.startsWith("labels/") && hasGroupLabels) {
            candidatePaths.add(PathStep.join(PathStep.keys(GROUP_LABELS), PathStep.after(rest, 1)));
        }
        candidatePaths.add(rest);
        if (text.equals("groupName/")) {
            candidatePaths.add(List.of());
        }
        return group.map(found -> Lists.map(candidatePaths, candidatePath -> PathStep.join(found, candidatePath)))
                .orElse(List.of());
    }

    /**
     * Returns the path of the value that satisfies {@code wanted}, if all values files together contain exactly one
     * such path.
     */
    private Optional<List<PathStep>> uniquePath(BiPredicate<List<PathStep>, DocumentValue> wanted) {
        Set<List<PathStep>> found = new HashSet<>();
        roots.forEach(root -> search(root, List.of(), wanted, found));
        return found.size() == 1 ? found.stream().findFirst() : Optional.empty();
    }

    private static void search(
            DocumentValue value,
            List<PathStep> path,
            BiPredicate<List<PathStep>, DocumentValue> wanted,
            Set<List<PathStep>> found) {
        if (wanted.test(path, value)) {
            found.add(path);
            return;
        }
        for (int index = 0; index < PathStep.children(value).size(); index++) {
            search(
                    PathStep.children(value).get(index),
                    PathStep.join(path, List.of(PathStep.into(value, index))),
                    wanted,
                    found);
        }
    }
}
