package dev.berth.engine.python.interpreter;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A class of the program, or one of Python's exception classes. */
public final class PyClass implements HasSettableAttributes {
    /** An annotated name in the class body, as dataclasses and the like read it. */
    public record AnnotatedField(String name, SyntaxNode annotation) {}

    /**
     * Library base classes that Berth fully understands: they add nothing to a class, or
     * {@code BuiltinAndLibraryProvider.finishClass} adds their behaviour.
     */
    private static final Pattern MODELLED_BASE = Pattern.compile(
            "abc\\.ABC|typing(_extensions)?\\.(Generic|Protocol|NamedTuple|TypedDict)|enum\\.(Enum|IntEnum|StrEnum)|pydantic.*\\.Base(Model|Settings)|builtins\\.object");

    /**
     * Python special methods that Berth does not model, and with which a class could change the value of any attribute
     * of its instances.
     */
    private static final List<String> UNMODELLED_HOOKS = List.of("__new__", "__getattribute__", "__delattr__");

    /** If set, creates instances instead of the usual {@code __init__} call, as for an enum or a named tuple. Subclasses inherit it. */
    public @Nullable BiFunction<PyClass, CallArguments, TracedValue> constructor;

    /** The members of an enum, by name. */
    public @Nullable PyDict enumMembers;

    /** Why Berth cannot model this class's instances, such as a metaclass or {@code __new__}; null if it can. */
    public @Nullable PyUnknown unmodelled;

    /** Whether a decorator mixes in a base class whose constructor takes arguments, as {@code serve.ingress} does. */
    public boolean hasMixedInBase;

    /** Whether a decorator that Berth has not read may have added members, as {@code dataclass_json} does. */
    boolean mayHaveMoreMembers;

    private final Interpreter interpreter;
    private final String name;
    private final SyntaxNode node;
    private final PyDict members;
    private final List<TracedValue> bases;
    private final List<PyClass> resolutionOrder;
    private final List<AnnotatedField> annotated = new ArrayList<>();
    private @Nullable VariableScope body;

    public PyClass(Interpreter interpreter, String name, SyntaxNode node, PyDict members, List<TracedValue> bases) {
        this.interpreter = interpreter;
        this.name = name;
        this.node = node;
        this.members = members;
        this.bases = bases;
        resolutionOrder = linearise();
        for (PyClass ancestor : resolutionOrder) {
            constructor = constructor != null ? constructor : ancestor.constructor;
            unmodelled = unmodelled != null ? unmodelled : ancestor.unmodelled;
        }
    }

    /** Returns the method resolution order, by Python's C3 rule. */
    private List<PyClass> linearise() {
        List<PyClass> own = bases.stream()
                .flatMap(base -> Stream.ofNullable(base.as(PyClass.class)))
                .toList();
        List<Deque<PyClass>> lines = new ArrayList<>();
        own.forEach(base -> lines.add(new ArrayDeque<>(base.resolutionOrder)));
        lines.add(new ArrayDeque<>(own));
        List<PyClass> order = new ArrayList<>(List.of(this));
        lines.removeIf(Deque::isEmpty);
        while (!lines.isEmpty()) {
            interpreter.work(lines.stream().mapToLong(Deque::size).sum(), node);
            PyClass next = lines.stream()
                    .map(Deque::element)
                    .filter(head ->
                            lines.stream().noneMatch(line -> !line.element().equals(head) && line.contains(head)))
                    .findFirst()
                    // Python derives a TypedDict from `dict` alone, so its listed bases may come in any order.
                    .or(() -> own.stream().flatMap(PyClass::libraryBases).anyMatch(base -> base.endsWith(".TypedDict"))
                            ? Optional.of(lines.get(0).element())
                            : Optional.empty())
                    .orElseThrow(() -> interpreter.exceptions.raise("TypeError", node));
            order.add(next);
            lines.forEach(line -> line.remove(next));
            lines.removeIf(Deque::isEmpty);
        }
        return order;
    }

    static PyClass define(Interpreter interpreter, SyntaxNode node, VariableScope outer) {
        SyntaxNode parents = node.find("superclasses");
        List<SyntaxNode> arguments = parents == null ? List.of() : parents.children();
        List<TracedValue> bases = arguments.stream()
                .filter(each -> !each.is("keyword_argument"))
                .map(each -> interpreter.expressions.value(each, outer))
                .toList();
        VariableScope scope = outer.inner(interpreter, VariableScope.Kind.CLASS);
        PyClass type = new PyClass(interpreter, node.get("name").text(), node, scope.variables, bases);
        type.body = scope;
        interpreter.statements.block(node.get("body"), scope);
        scope.functionsDefined.forEach(method -> method.owner = type);
        for (SyntaxNode statement : node.get("body").children()) {
            SyntaxNode annotation =
                    statement.is("expression_statement") && statement.first().is("assignment")
                            ? statement.first().find("type")
                            : null;
            if (annotation != null) {
                type.annotated.add(
                        new AnnotatedField(statement.first().get("left").text(), annotation));
            }
        }
        boolean hasMetaclass =
                arguments.stream().anyMatch(each -> each.text().matches("(?s)metaclass\\s*=(?!.*ABCMeta$).*"));
        if (hasMetaclass || UNMODELLED_HOOKS.stream().anyMatch(hook -> type.members.get(hook) != null)) {
            type.unmodelled =
                    new PyUnknown("how the class " + code(type.name) + " makes its objects", node.get("name"));
        }
        if (hasMetaclass) {
            interpreter.branches.forget(type.members, requireNonNull(type.unmodelled));
        }
        interpreter.builtins.finishClass(type);
        type.runDefinitionHooks(arguments, outer);
        return type;
    }

    private void runDefinitionHooks(List<SyntaxNode> arguments, VariableScope outer) {
        TracedValue self = new TracedValue(this, node);
        new LinkedHashMap<>(members.entries).forEach((key, member) -> {
            if (member.value().value() instanceof PyInstance || member.value().value() instanceof Descriptor) {
                ((PyObject) member.value().value())
                        .special("__set_name__", List.of(self, TracedValue.of(key.toString(), node.fixed())), node);
            }
        });
        TracedValue hook = memberIn(resolutionOrder.subList(1, resolutionOrder.size()), "__init_subclass__");
        PyFunction function = hook == null ? null : PyFunction.behind(hook);
        if (function != null) {
            PyDict keywords = interpreter.dict("");
            arguments.stream()
                    .filter(each -> each.is("keyword_argument") && !each.text().startsWith("metaclass"))
                    .forEach(each -> keywords.put(
                            each.get("name").text(), interpreter.expressions.value(each.get("value"), outer)));
            function.call(new CallArguments(List.of(self), keywords, node));
        }
    }

    public String name() {
        return name;
    }

    public SyntaxNode node() {
        return node;
    }

    @Override
    public PyDict attributes() {
        return members;
    }

    /** Returns this class and then its ancestors, in the order in which Python looks for a member. */
    public List<PyClass> resolutionOrder() {
        return resolutionOrder;
    }

    public List<AnnotatedField> annotatedFields() {
        return annotated;
    }

    /** Looks up a name in the scope of the class body, for example to resolve a type annotation. */
    public @Nullable TracedValue lookUp(String variable) {
        return body == null ? null : body.lookUp(variable);
    }

    /** Returns the bases of this class and its ancestors that are not classes of the program. */
    public Stream<TracedValue> foreignBases() {
        return resolutionOrder.stream()
                .flatMap(each -> each.bases.stream())
                .filter(base -> !(base.value() instanceof PyClass));
    }

    /** Returns the dotted names of the library classes that it inherits from. */
    public Stream<String> libraryBases() {
        return foreignBases()
                .flatMap(base -> Stream.ofNullable(base.as(UnreadLibraryMember.class)))
                .map(UnreadLibraryMember::name);
    }

    /** Returns the first base class whose members Berth does not know, such as one from a third-party library; null if there is none. */
    public @Nullable TracedValue unreadBase() {
        return enumMembers != null
                ? null
                : foreignBases()
                        .filter(base -> !(base.value() instanceof UnreadLibraryMember library
                                && MODELLED_BASE.matcher(library.name()).matches()))
                        .findFirst()
                        .orElse(null);
    }

    /** Returns the names of the methods that the user's code defines in this class and its ancestors. */
    public List<String> methods() {
        return resolutionOrder.stream()
                .flatMap(each -> each.members.entries.entrySet().stream())
                .filter(member -> PyFunction.behind(member.getValue().value()) != null)
                .map(member -> member.getKey().toString())
                .distinct()
                .toList();
    }

    /**
     * Returns a member of this class or an ancestor as stored, without binding a method or evaluating a property; null
     * if there is none.
     */
    public @Nullable TracedValue member(String memberName) {
        return memberIn(resolutionOrder, memberName);
    }

    public static @Nullable TracedValue memberIn(List<PyClass> classes, String memberName) {
        for (int index = 0; index < classes.size(); index++) {
            PyDict own = classes.get(index).members;
            PyDict.Entry entry = own.entries.get(memberName);
            if (entry != null) {
                TracedValue inherited =
                        entry.certain() ? null : memberIn(classes.subList(index + 1, classes.size()), memberName);
                return inherited == null
                        ? entry.value()
                        : TracedValue.anyOf(List.of(entry.value(), inherited), requireNonNull(own.keyDoubt()));
            }
        }
        return null;
    }

    /** Returns whether the class or one of its ancestors has a member of this name; null if that is unknown. */
    @Nullable
    Boolean has(String memberName) {
        if (resolutionOrder.stream()
                .map(each -> each.members.entries.get(memberName))
                .anyMatch(entry -> entry != null && entry.certain())) {
            return true;
        }
        boolean listsAll = member(memberName) == null
                && unmodelled == null
                && !memberName.startsWith("_")
                && resolutionOrder.stream().allMatch(each -> each.members.open == null && !each.mayHaveMoreMembers)
                && libraryBases().allMatch(base -> base.matches("abc.*|builtins.object|.*Generic"))
                && unreadBase() == null;
        return listsAll ? Boolean.FALSE : null;
    }

    @Override
    public TracedValue attribute(String memberName, SyntaxNode at) {
        if (memberName.equals("__name__")) {
            return TracedValue.of(name, at.fixed());
        }
        if (Boolean.FALSE.equals(has(memberName))) {
            throw interpreter.exceptions.raise("AttributeError", at);
        }
        return inherited(resolutionOrder, memberName, at);
    }

    /**
     * Looks up a member in {@code classes} and binds it to this class. If none of them has it, it is assumed to come
     * from a library base class whose source Berth has not read.
     */
    public TracedValue inherited(List<PyClass> classes, String memberName, SyntaxNode at) {
        TracedValue found = memberIn(classes, memberName);
        return found != null
                ? PyInstance.bind(interpreter, found, null, this, at)
                : new TracedValue(
                        new UnreadBaseClassMember(interpreter, new TracedValue(this, at), this, memberName), at);
    }

    @Override
    public void setAttribute(String memberName, TracedValue value, SyntaxNode at) {
        interpreter.branches.set(members, memberName, new PyDict.Entry(value, at));
    }

    @Override
    public TracedValue call(CallArguments call) {
        if (constructor != null && unmodelled == null) {
            return constructor.apply(this, call);
        }
        PyInstance instance = new PyInstance(interpreter, this);
        TracedValue self = call.result(instance);
        if (unmodelled != null) {
            // A metaclass or `__new__` may return an existing object, as a singleton does, so `__init__` may not run at
            // all.
            PyUnknown why = unmodelled;
            Stream.concat(call.values().stream(), Stream.of(self))
                    .forEach(given -> interpreter.unread.escape(given, why, true));
            Stream.of("__new__", "__init__")
                    .map(this::member)
                    .filter(Objects::nonNull)
                    .forEach(method -> interpreter.unread.callBack(method, why));
            return why.among(List.of(self));
        }
        if (interpreter.exceptions.isException(this)) {
            instance.attributes()
                    .put("args", TracedValue.tuple(call.args(), call.at().fixed()));
        }
        interpreter.call(instance.inherited(resolutionOrder, "__init__", call.at()), call);
        return self;
    }

    @Override
    public @Nullable TracedValue item(TracedValue key, SyntaxNode at) {
        return enumMembers == null
                ? new TracedValue(this, at)
                : interpreter.subscripts.get(new TracedValue(enumMembers, at), key, at);
    }

    @Override
    public @Nullable TracedValue special(String method, List<TracedValue> arguments, SyntaxNode at) {
        if (enumMembers == null || !(method.equals("__iter__") || method.equals("__len__"))) {
            return null;
        }
        List<TracedValue> distinct = enumMembers.entries.values().stream()
                .map(PyDict.Entry::value)
                .distinct()
                .toList();
        return method.equals("__len__") ? TracedValue.of((long) distinct.size(), at) : TracedValue.tuple(distinct, at);
    }

    @Override
    public boolean isComparedByIdentity() {
        return true;
    }

    /**
     * Handles this class being passed to code that Berth has not read. That code is assumed to be able to instantiate
     * the class, unless it is known only to read its arguments.
     */
    @Override
    public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
        if (mayChange && constructor == null && !methods().isEmpty()) {
            PyDict anything = new PyDict();
            anything.open = why;
            interpreter
                    .branches
                    .repeatedly(why, () -> call(new CallArguments(List.of(), anything, node)))
                    .forEach(instance -> interpreter.unread.escape(instance, why, true));
        }
    }

    /** Makes the class attributes that hold plain data unknown. Methods and other objects stay as they are. */
    void forgetData(PyUnknown why) {
        new LinkedHashMap<>(members.entries).forEach((key, entry) -> {
            if (!(entry.value().value() instanceof PyObject)) {
                interpreter.branches.set(members, key, entry.with(entry.value().or(why)));
            }
        });
    }
}
