package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;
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
public final class PyClass implements HasAttributes {
    private static final Pattern RECORD_BASE = Pattern.compile(".*\\.(BaseModel|NamedTuple)");

    private final Interpreter run;
    private final SyntaxNode node;
    private final PyDict members;
    private final List<TracedValue> bases;
    private final List<String> annotated = new ArrayList<>();
    /** Whether its constructor takes its annotated fields, as a dataclass's does. */
    boolean isRecord;

    private PyClass(Interpreter run, SyntaxNode node, PyDict members, List<TracedValue> bases) {
        this.run = run;
        this.node = node;
        this.members = members;
        this.bases = bases;
    }

    static PyClass define(Interpreter run, SyntaxNode node, VariableScope outer) {
        SyntaxNode parents = node.find("superclasses");
        List<TracedValue> bases = parents == null
                ? List.of()
                : parents.children().stream()
                        .filter(each ->
                                !each.is("keyword_argument") && !each.text().equals("object"))
                        .map(each -> run.expressions.value(each, outer))
                        .toList();
        VariableScope scope = outer.inner(run);
        scope.isClass = true;
        PyClass defined = new PyClass(run, node, scope.variables, bases);
        run.statements.block(node.get("body"), scope);
        for (SyntaxNode statement : node.get("body").children()) {
            if (statement.is("expression_statement")
                    && statement.first().is("assignment")
                    && statement.first().find("type") != null) {
                defined.annotated.add(statement.first().get("left").text());
            }
        }
        scope.variables.entries.values().forEach(member -> {
            if (member.value().raw() instanceof PyFunction method && method.owner == null) {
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
    public PyDict attributes() {
        return members;
    }

    /** This class, then its own bases. */
    List<PyClass> lineage() {
        Set<PyClass> all = new LinkedHashSet<>(List.of(this));
        bases.forEach(base -> all.addAll(base.raw() instanceof PyClass own ? own.lineage() : List.of()));
        run.work(all.size(), node);
        return List.copyOf(all);
    }

    /** The dotted names of the bases that other libraries give it. */
    public Stream<String> libraryBases() {
        return lineage().stream()
                .flatMap(each -> each.bases.stream())
                .flatMap(base -> Stream.ofNullable(base.as(LibraryMember.class)))
                .map(LibraryMember::name);
    }

    /** The names of its methods. */
    public List<String> methods() {
        return lineage().stream()
                .flatMap(each -> each.members.entries.entrySet().stream())
                .filter(member -> member.getValue().value().raw() instanceof PyFunction)
                .map(member -> member.getKey().toString())
                .distinct()
                .toList();
    }

    static @Nullable TracedValue member(List<PyClass> lineage, String name) {
        return lineage.stream()
                .map(each -> each.members.get(name))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    @Override
    public TracedValue attribute(String name, SyntaxNode at) {
        TracedValue found = name.equals("__name__") ? new TracedValue(name(), at.fixed()) : member(lineage(), name);
        if (found == null) {
            return HasAttributes.super.attribute(name, at);
        }
        if (libraryBases().anyMatch(base -> base.startsWith("enum.")) && !(found.raw() instanceof PyObject)) {
            return new TracedValue(new Constant(name, found), at);
        }
        return found.raw() instanceof PyFunction method && method.flavour.equals("classmethod")
                ? new TracedValue(method.boundTo(new TracedValue(this, at)), at)
                : found;
    }

    /** A member of an enum. */
    private record Constant(String name, TracedValue value) implements PyObject {
        @Override
        public TracedValue attribute(String wanted, SyntaxNode at) {
            return wanted.equals("value")
                    ? value
                    : wanted.equals("name") ? new TracedValue(name, at.fixed()) : PyObject.super.attribute(wanted, at);
        }
    }

    @Override
    public TracedValue call(CallArguments call) {
        if (libraryBases().anyMatch(base -> base.startsWith("enum.") || base.endsWith("Settings"))) {
            // These take their values from elsewhere.
            return call.unknown();
        }
        PyInstance instance = new PyInstance(run, this, run.dict(name()));
        List<PyClass> lineage = lineage();
        boolean generated =
                member(lineage, "__init__") == null && lineage.stream().anyMatch(each -> each.isRecord);
        if (generated) {
            fill(instance.attributes(), lineage, call);
        }
        String constructor = generated ? "__post_init__" : "__init__";
        if (member(lineage, constructor) != null) {
            run.call(instance.attribute(constructor, call.at()), generated ? CallArguments.of(call.at()) : call);
        }
        return call.result(instance);
    }

    private void fill(PyDict attributes, List<PyClass> lineage, CallArguments call) {
        Set<String> fields = new LinkedHashSet<>();
        IntStream.range(0, lineage.size()).forEach(at -> fields.addAll(lineage.get(lineage.size() - 1 - at).annotated));
        PyDict given = call.named(fields.toArray(String[]::new));
        for (String field : fields) {
            TracedValue fallback = member(lineage, field);
            if (fallback != null && fallback.raw() instanceof PyDict declared && declared.tag.equals("field")) {
                TracedValue factory = declared.get("default_factory");
                fallback = factory != null ? run.call(factory, CallArguments.of(call.at())) : declared.get("default");
            }
            if (given.open != null) {
                fallback = fallback == null ? given.open.spread() : fallback.or(given.open);
            }
            attributes.put(
                    field,
                    requireNonNullElse(
                            given.get(field),
                            requireNonNullElse(fallback, TracedValue.unknown("the field " + code(field), call.at()))));
        }
    }
}
