package dev.berth.engine.python.library;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.python.interpreter.AttributeEvaluator;
import dev.berth.engine.python.interpreter.DunderDictView;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.UnreadLibraryMember;
import dev.berth.engine.python.ray.RayApiModel;
import dev.berth.engine.python.syntax.ParsedScript;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PySequence;
import dev.berth.engine.python.value.TracedValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Defines the extra names, such as {@code PACK} and {@code environ}, that Python expressions in a YAML library model can use. */
final class LibraryModelBuiltins {
    static final Set<String> NAMES = Set.of(
            "PACK",
            "SPREAD",
            "STRICT_PACK",
            "STRICT_SPREAD",
            "environ",
            "process",
            "ray",
            "settings",
            "flags",
            "name_of",
            "known",
            "pinned",
            "unsure",
            "function",
            "actor_class");

    private final RayApiModel ray;
    private final Interpreter interpreter;

    /**
     * Caches the empty functions and classes that {@code function(name)} and {@code actor_class(name)} create, so that
     * repeating a call gives the same object and Berth's Ray models treat it as the same code.
     */
    private final Map<List<Object>, TracedValue> definitions = new HashMap<>();

    LibraryModelBuiltins(RayApiModel ray) {
        this.ray = ray;
        interpreter = ray.interpreter;
    }

    /** Returns null for a name that is not among {@link #NAMES}. */
    @Nullable
    TracedValue named(String name, LibraryModelFile model, SyntaxNode site) {
        return switch (name) {
            case "PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD" -> TracedValue.of(name, site.fixed());
            case "environ" -> new TracedValue(interpreter.environment, site.fixed());
            case "process" -> new CallerGpusAndBundles(ray, site).asValue();
            case "ray" -> new TracedValue(new UnreadLibraryMember(interpreter, "ray"), site);
            case "settings" -> PyObject.builtin(site, call -> settings(call.arg(0)));
            case "flags" -> PyObject.builtin(site, call -> flags(model, call));
            case "name_of" -> PyObject.builtin(site, call -> call.result(nameOf(call.arg(0))));
            case "known" ->
                PyObject.builtin(site, call -> call.result(call.arg(0).doubt() == null));
            case "pinned" -> PyObject.builtin(site, this::pinned);
            case "unsure" ->
                PyObject.builtin(
                        site,
                        call -> TracedValue.unknown(
                                requireNonNullElse(call.arg(0).text(), model.library()), site));
            case "function" -> PyObject.builtin(site, call -> define("def %s(*args, **kwargs): pass", call, site));
            case "actor_class" ->
                PyObject.builtin(
                        site,
                        call -> define(
                                "class %s:\n def __init__(self, start=None): start and start()\n def __call__(self, *args, **kwargs): pass",
                                call, site));
            default -> null;
        };
    }

    /** Implements {@code pinned('package')}: the major and minor version that the runtime environment installs, or {@code None}. */
    private TracedValue pinned(CallArguments call) {
        Pattern pin = Pattern.compile(
                Pattern.quote(String.valueOf(call.arg(0).text())) + "(?:\\[.*])? *== *(\\d{1,4})\\.(\\d{1,4})\\b.*");
        return ray.requests.pipRequirements.stream()
                .map(pin::matcher)
                .filter(Matcher::matches)
                .findFirst()
                .map(version -> TracedValue.tuple(
                        List.of(
                                call.result(Long.parseLong(version.group(1))),
                                call.result(Long.parseLong(version.group(2)))),
                        call.at()))
                .orElse(call.none());
    }

    /**
     * Implements {@code settings(x)}: returns the attributes of a library's config object as a dict. A dict is returned
     * unchanged, and {@code None} gives an empty dict.
     */
    private TracedValue settings(TracedValue holder) {
        if (holder.isNone()) {
            return new TracedValue(interpreter.dict(""), holder.at().fixed());
        }
        if (holder.dict() != null) {
            return holder;
        }
        PyDict attributes = AttributeEvaluator.ownOf(holder);
        return attributes == null
                ? holder.whyUnsure().spread()
                : new DunderDictView(interpreter, attributes)
                        .snapshot(holder.at().fixed());
    }

    /**
     * Implements {@code flags(entry, words)}: parses a list of words, or {@code sys.argv} if it is {@code None}, as the
     * command line of the named library model entry.
     */
    private TracedValue flags(LibraryModelFile model, CallArguments call) {
        ModelledCallable entry =
                model.entries().get(requireNonNullElse(call.arg(0).text(), ""));
        if (entry == null) {
            throw interpreter.exceptions.raise("KeyError", call.at());
        }
        boolean own = call.arg(1).isNone();
        PySequence words = own ? interpreter.argv : interpreter.iteration.collect(call.arg(1), call.at());
        if (words.open != null) {
            return words.open.spread();
        }
        List<TracedValue> given = words.items.stream().skip(own ? 1 : 0).toList();
        return call.result(interpreter.dict("").putAll(CommandLineToKeywordsParser.parse(entry, given)));
    }

    /**
     * Implements {@code name_of(x)} for YAML library models. A string gives itself, a library's class or function gives
     * its dotted name, and an instance of a modelled class gives that class's name in the model. Anything else gives an
     * empty string.
     */
    private static String nameOf(TracedValue value) {
        if (value.value() instanceof UnreadLibraryMember member) {
            return member.name();
        }
        return value.value() instanceof ModelledInstance object
                ? object.entry.name()
                : requireNonNullElse(value.text(), "");
    }

    /**
     * Defines an empty Python function or class, which a YAML library model passes to a Ray API in place of the
     * library's real one. {@code template} is its source code, with {@code %s} for the name given as the call's first
     * argument.
     */
    private TracedValue define(String template, CallArguments call, SyntaxNode site) {
        String name = requireNonNullElse(call.arg(0).text(), "");
        if (!name.matches("[A-Za-z_]\\w*")) {
            throw interpreter.exceptions.raise("ValueError", call.at());
        }
        return definitions.computeIfAbsent(List.of(template, name, site), key -> {
            ParsedScript code =
                    ParsedScript.ofModel(template.replace("%s", name)).locatedAt(site);
            return requireNonNullElse(interpreter.modules.main(code, "").get(name), call.unknown());
        });
    }
}
