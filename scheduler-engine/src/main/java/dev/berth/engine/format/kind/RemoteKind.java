package dev.berth.engine.format.kind;

import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.Limits;
import dev.berth.engine.source.Words;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Remote;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tasks, or actors. */
final class RemoteKind extends Kind<Remote> {
    private static final List<String> POLICIES = List.of("DEFAULT", "SPREAD");
    private static final String GROUP = "placement_group";
    private static final String INDEX = "bundle_index";
    private static final Key AFFINITY =
            Key.mapping("node_affinity", List.of(Key.of("node_id", Key.TEXT).needed(), Key.of("soft", Key.FLAG)));
    private static final Key BY_LABEL =
            Key.mapping("node_label", List.of(Key.of("hard", Key.SELECTOR), Key.of("soft", Key.SELECTOR)));
    private static final Key STRATEGY = Key.mapping(
                    "scheduling_strategy",
                    List.of(
                            AFFINITY,
                            BY_LABEL,
                            Key.of(GROUP, Key.TEXT),
                            Key.whole(INDEX, -1).shaped(one -> Key.oneOf(one, Key.listOf(one)))))
            .shaped(old -> Key.oneOf(Key.choice("", POLICIES).schema(), old))
            .suggesting(POLICIES);

    private final boolean actor;

    RemoteKind(boolean actor) {
        super(
                actor ? "actor" : "task",
                Remote.class,
                Stream.concat(
                                RequestReader.ACTOR_KEYS.stream(),
                                Stream.of(Key.whole("count", 0).titled("Count"), STRATEGY, Key.of("queue", Key.FLAG)))
                        .toList());
        this.actor = actor;
    }

    @Override
    Remote spec(Value item, RayRules rules) {
        Value strategy = item.get(STRATEGY.name());
        boolean spread = strategy != null
                && !strategy.isMapping()
                && strategy.oneOf(POLICIES).equals("SPREAD");
        int count = item.wholeAt("count", 0, Limits.UNITS, 1);
        Remote.Membership inside =
                strategy != null && strategy.isMapping() && strategy.has(GROUP) ? membership(strategy, count) : null;
        Remote.OldStrategy old =
                strategy != null && strategy.isMapping() && inside == null ? oldStrategy(strategy) : null;
        if (actor && item.flagAt("queue")) {
            throw item.require("queue").refuse("Actors cannot `queue`: they do not end, so all must fit at once.");
        }
        return new Remote(actor, count, RequestReader.actorOptions(item), spread, old, inside, item.flagAt("queue"));
    }

    private static Remote.Membership membership(Value strategy, int count) {
        strategy.allowOnly(List.of(GROUP, INDEX));
        Value index = strategy.get(INDEX);
        if (index != null && index.isList() && index.items().size() != count) {
            throw index.refuse("`bundle_index` has " + index.items().size() + " entries for "
                    + Words.count(count, "unit") + ". Give one for each, or one for all.");
        }
        List<Value> indexes = index == null ? List.of() : index.isList() ? index.items() : List.of(index);
        return new Remote.Membership(
                strategy.require(GROUP).text(),
                indexes.stream()
                        .map(each -> (int) each.whole(-1, Limits.BUNDLES))
                        .toList());
    }

    private static Remote.OldStrategy oldStrategy(Value strategy) {
        strategy.allowOnly(Key.names(STRATEGY.parts()));
        if (strategy.entries().size() != 1) {
            throw strategy.refuse(
                    "`scheduling_strategy` takes one of `placement_group`, `node_affinity` and `node_label`.");
        }
        Value given = strategy.find(AFFINITY.name())
                .or(() -> strategy.find(BY_LABEL.name()))
                .orElseGet(() -> strategy.require(GROUP));
        if (given.key().equals(BY_LABEL.name())) {
            given.allowOnly(Key.names(BY_LABEL.parts()));
            Selector hard = LabelReader.selector(given.get("hard"));
            Selector soft = LabelReader.selector(given.get("soft"));
            if (hard.isEmpty() && soft.isEmpty()) {
                throw given.refuse("Ray refuses `node_label` with neither `hard` nor `soft`.");
            }
            return new Remote.OldStrategy(given.key(), hard, soft);
        }
        given.allowOnly(Key.names(AFFINITY.parts()));
        Value id = given.require("node_id");
        Selector pinned = new Selector(List.of(new Clause(Labels.NODE_ID, id.text(), id)));
        boolean soft = given.flagAt("soft");
        return new Remote.OldStrategy(given.key(), soft ? Selector.ANY : pinned, soft ? pinned : Selector.ANY);
    }

    @Override
    Fields write(Remote remote) {
        Fields fields = new Fields()
                .putIf(remote.count() != 1, "count", remote.count())
                .putAll(Arguments.actorOptions(remote.options()));
        fields.putIf(remote.queue(), "queue", true);
        if (remote.inside() != null) {
            List<Integer> bundles = remote.inside().bundles();
            Fields strategy = new Fields()
                    .put(GROUP, remote.inside().group())
                    .putIf(!bundles.isEmpty(), INDEX, bundles.size() == 1 ? bundles.get(0) : bundles);
            return fields.put(STRATEGY.name(), strategy.map());
        }
        Remote.OldStrategy old = remote.oldStrategy();
        if (old == null) {
            return fields.putIf(remote.spread(), STRATEGY.name(), "SPREAD");
        }
        Fields parts = old.name().equals(BY_LABEL.name())
                ? new Fields()
                        .putSome("hard", old.hard().toMap())
                        .putSome("soft", old.soft().toMap())
                : new Fields()
                        .put("node_id", old.hard().and(old.soft()).toMap().get(Labels.NODE_ID))
                        .put("soft", old.hard().isEmpty());
        return fields.put(STRATEGY.name(), Map.of(old.name(), parts.map()));
    }

    @Override
    String python(String name, Remote remote, PythonWriter python) {
        python.need("import ray");
        String variable = python.identifier(name);
        Fields options = new Fields()
                .putAll(Arguments.actorOptions(Arguments.asRayOptions(remote.singles())))
                .putIf(remote.spread(), STRATEGY.name(), "SPREAD");
        String callable = actor ? python.className(variable) : python.identifier(variable + "_task");
        return "@" + (options.map().isEmpty() ? "ray.remote\n" : PythonWriter.call("ray.remote", options))
                + (actor ? "class " + callable : "def " + callable + "()") + ":\n    pass\n\n\n"
                + variable + " = [" + callable + calls(remote, python) + "]\n";
    }

    private static String calls(Remote remote, PythonWriter python) {
        Remote.Membership inside = remote.inside();
        if (inside == null) {
            return ".remote() for _ in range(" + remote.count() + ")";
        }
        python.need("from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy");
        String indexes = inside.bundles().size() > 1
                ? inside.bundles().toString()
                : (inside.bundles().isEmpty() ? "[-1]" : inside.bundles()) + " * " + remote.count();
        return ".options(scheduling_strategy=PlacementGroupSchedulingStrategy(" + python.variable(inside.group())
                + ", index)).remote() for index in " + indexes;
    }
}
