package dev.berth.engine.format.python.eval;

import static dev.berth.engine.source.Words.code;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A class of the program. */
public final class Klass implements HasAttributes {
    private static final Pattern RECORD_BASE = Pattern.compile(".*\\.(BaseModel|NamedTuple)");

    private final Run run;
    private final Node node;
    private final Dict members;
    private final List<Val> bases;
    private final List<String> annotated = new ArrayList<>();
    /** Whether its constructor takes its annotated fields, as a dataclass's does. */
    boolean isRecord;

    private Klass(Run run, Node node, Dict members, List<Val> bases) {
        this.run = run;
        this.node = node;
        this.members = members;
        this.bases = bases;
    }

    static Klass define(Run run, Node node, Scope outer) {
        Node parents = node.find("superclasses");
        List<Val> bases = parents == null
                ? List.of()
                : parents.children().stream()
                        .filter(each ->
                                !each.is("keyword_argument") && !each.text().equals("object"))
                        .map(each -> run.expressions.value(each, outer))
                        .toList();
        Scope scope = outer.inner(run);
        scope.isClass = true;
        Klass defined = new Klass(run, node, scope.variables, bases);
        run.statements.block(node.get("body"), scope);
        for (Node statement : node.get("body").children()) {
            if (statement.is("expression_statement")
                    && statement.first().is("assignment")
                    && statement.first().find("type") != null) {
                defined.annotated.add(statement.first().get("left").text());
            }
        }
        scope.variables.entries.values().forEach(member -> {
            if (member.value().raw() instanceof Func method && method.owner == null) {
                method.owner = defined;
            }
        });
        defined.isRecord = defined.libraryBases().anyMatch(RECORD_BASE.asMatchPredicate());
        return defined;
    }

    public String name() {
        return node.get("name").text();
    }

    @Override
    public Dict attributes() {
        return members;
    }

    /** This class, then its own bases. */
    List<Klass> lineage() {
        Set<Klass> all = new LinkedHashSet<>(List.of(this));
        bases.forEach(base -> all.addAll(base.raw() instanceof Klass own ? own.lineage() : List.of()));
        run.work(all.size(), node);
        return List.copyOf(all);
    }

    /** The dotted names of the bases that other libraries give it. */
    public Stream<String> libraryBases() {
        return lineage().stream()
                .flatMap(each -> each.bases.stream())
                .flatMap(base -> Stream.ofNullable(base.as(Library.class)))
                .map(Library::name);
    }

    /** The names of its methods. */
    public List<String> methods() {
        return lineage().stream()
                .flatMap(each -> each.members.entries.entrySet().stream())
                .filter(member -> member.getValue().value().raw() instanceof Func)
                .map(member -> member.getKey().toString())
                .distinct()
                .toList();
    }

    static @Nullable Val member(List<Klass> lineage, String name) {
        return lineage.stream()
                .map(each -> each.members.get(name))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    @Override
    public Val attribute(String name, Node at) {
        Val found = name.equals("__name__") ? new Val(name(), at.fixed()) : member(lineage(), name);
        if (found == null) {
            return HasAttributes.super.attribute(name, at);
        }
        if (libraryBases().anyMatch(base -> base.startsWith("enum.")) && !(found.raw() instanceof Thing)) {
            return new Val(new Constant(name, found), at);
        }
        return found.raw() instanceof Func method && method.flavour.equals("classmethod")
                ? new Val(method.boundTo(new Val(this, at)), at)
                : found;
    }

    /** A member of an enum. */
    private record Constant(String name, Val value) implements Thing {
        @Override
        public Val attribute(String wanted, Node at) {
            return wanted.equals("value")
                    ? value
                    : wanted.equals("name") ? new Val(name, at.fixed()) : Thing.super.attribute(wanted, at);
        }
    }

    @Override
    public Val call(Call call) {
        if (libraryBases().anyMatch(base -> base.startsWith("enum.") || base.endsWith("Settings"))) {
            // These take their values from elsewhere.
            return call.unknown();
        }
        Instance instance = new Instance(run, this, run.dict(name()));
        List<Klass> lineage = lineage();
        boolean generated =
                member(lineage, "__init__") == null && lineage.stream().anyMatch(each -> each.isRecord);
        if (generated) {
            fill(instance.attributes(), lineage, call);
        }
        String constructor = generated ? "__post_init__" : "__init__";
        if (member(lineage, constructor) != null) {
            run.call(instance.attribute(constructor, call.at()), generated ? Call.of(call.at()) : call);
        }
        return call.result(instance);
    }

    private void fill(Dict attributes, List<Klass> lineage, Call call) {
        Set<String> fields = new LinkedHashSet<>();
        IntStream.range(0, lineage.size()).forEach(at -> fields.addAll(lineage.get(lineage.size() - 1 - at).annotated));
        Dict given = call.named(fields.toArray(String[]::new));
        for (String field : fields) {
            Val fallback = member(lineage, field);
            if (fallback != null && fallback.raw() instanceof Dict declared && declared.tag.equals("field")) {
                Val factory = declared.get("default_factory");
                fallback = factory != null ? run.call(factory, Call.of(call.at())) : declared.get("default");
            }
            if (given.open != null) {
                fallback = fallback == null ? given.open.spread() : fallback.or(given.open);
            }
            attributes.put(
                    field,
                    requireNonNullElse(
                            given.get(field),
                            requireNonNullElse(fallback, Val.unknown("the field " + code(field), call.at()))));
        }
    }
}
