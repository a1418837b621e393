package dev.berth.engine.format.render;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.FixedValueLocation;
import dev.berth.engine.text.Location;
import dev.berth.engine.text.SourceText;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One of the sources that Helm merges into a release's values: a values file, a part of another file, or one {@code --set}.
 *
 * @param prefix the keys under which the layer lies in the merged values: a subchart's name, or the key of a setting
 * @param locate finds the layer in the user's files, which a fix may have edited since the rendering
 */
public record HelmValuesLayer(
        Role role, List<String> prefix, Function<List<SourceText>, Optional<DocumentValue>> locate) {
    /** Says whether a fix may write to a layer. */
    public enum Role {
        /** A chart's own {@code values.yaml}, which a fix overrides where it can. */
        CHART_DEFAULTS,
        /** Values that the user keeps for this release. */
        OWN,
        /** A value that is computed, or copied from a command, so that editing its line would not change the install. */
        FIXED
    }

    /** Returns the layer that a whole values file makes. */
    public static HelmValuesLayer ofFile(Role role, List<String> prefix, String name) {
        return new HelmValuesLayer(
                role,
                prefix,
                files -> Lists.first(files, file -> file.name().equals(name))
                        .map(file -> Lists.first(RendererSourceMapping.documents(file), DocumentValue::isMapping)
                                .orElseGet(() -> DocumentParser.blank(file))));
    }

    /** Returns the layer that {@code find} picks from the documents of a file, such as a HelmRelease's {@code values}. */
    public static HelmValuesLayer inside(String name, Function<List<DocumentValue>, Optional<DocumentValue>> find) {
        return new HelmValuesLayer(
                Role.OWN,
                List.of(),
                files -> Lists.first(files, file -> file.name().equals(name))
                        .flatMap(file -> find.apply(RendererSourceMapping.documents(file))));
    }

    /** Returns a layer that findings point into, and that no fix edits. */
    public static HelmValuesLayer fixed(List<String> prefix, DocumentValue value) {
        return new HelmValuesLayer(Role.FIXED, prefix, files -> Optional.of(value));
    }

    /** Returns the layer of one setting, whose key is written as for {@code --set}. */
    public static HelmValuesLayer ofSetting(String key, String value, Location written) {
        List<String> keys = Stream.of(key.split("(?<!\\\\)\\.", -1))
                .map(step -> step.replace("\\.", "."))
                .toList();
        return fixed(keys, new FixedValueLocation(written).scalar(keys.get(keys.size() - 1), value, false));
    }
}
