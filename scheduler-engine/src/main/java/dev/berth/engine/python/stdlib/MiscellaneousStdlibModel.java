package dev.berth.engine.python.stdlib;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.interpreter.Awaitable;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.PyClass;
import dev.berth.engine.python.interpreter.PyCoroutine;
import dev.berth.engine.python.interpreter.PyInstance;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Models small parts of the standard library: {@code sys}, {@code os.environ}, {@code asyncio}, {@code importlib},
 * {@code copy}, and pass-through helpers such as {@code typing.cast}.
 */
record MiscellaneousStdlibModel(Interpreter interpreter) implements JavaLibraryModel {
    @Override
    public @Nullable TracedValue constant(String name, SyntaxNode at) {
        return switch (name) {
            case "os.environ" -> new TracedValue(interpreter.environment, at);
            case "sys.argv" -> new TracedValue(interpreter.argv, at);
            case "typing.TYPE_CHECKING" -> TracedValue.of(false, at);
            default -> null;
        };
    }

    @Override
    public @Nullable TracedValue call(String function, CallArguments call) {
        return switch (function) {
            case "os.getenv" -> interpreter.builtins.method(call.result(interpreter.environment), "get", call);
            case "sys.exit", "os._exit" -> throw interpreter.exceptions.exit(call);
            case "copy.copy" -> new DeepAndShallowCopier(interpreter, call.at()).shallow(call.arg(0));
            case "copy.deepcopy" -> new DeepAndShallowCopier(interpreter, call.at()).deep(call.arg(0));
            case "asyncio.run", "uvloop.run" -> Awaitable.resolve(interpreter, call.arg(0));
            case "asyncio.wait_for", "asyncio.shield" -> mayTimeOut(call);
            case "asyncio.create_task", "asyncio.ensure_future" -> ready(concurrently(call.arg(0)), call);
            case "asyncio.gather" ->
                call.fits(0, Integer.MAX_VALUE, "return_exceptions")
                        ? ready(interpreter.list(Lists.map(call.args(), this::concurrently), null, call.at()), call)
                        : null;
            case "asyncio.to_thread" -> call.args().isEmpty() ? null : inThread(call);
            case "asyncio.sleep" -> ready(call.none(), call);
            case "typing.cast" -> call.arg(1);
            case "shlex.quote" ->
                Optional.ofNullable(call.arg(0).text())
                        .map(word -> call.result(quotedForShell(word)))
                        .orElse(null);
            case "tqdm.tqdm", "tqdm.auto.tqdm" ->
                call.args().isEmpty() ? null : call.result(interpreter.iteration.iterator(call.arg(0), call.at()));
            case "importlib.import_module" -> importModule(call);
            case "builtins.__import__" ->
                call.fits(1, 1) && !String.valueOf(call.arg(0).text()).contains(".")
                        ? importModule(call)
                        : importModule(CallArguments.of(call.at(), call.unknown()));
            case "builtins.object" ->
                call.result(new PyInstance(
                        interpreter, new PyClass(interpreter, "object", call.at(), new PyDict(), List.of())));
            case "builtins.object.__setattr__" -> setOwnAttribute(call);
            case "absl.app.run" -> interpreter.call(call.arg(0), call.at(), call.unknown());
            default -> null;
        };
    }

    private static String quotedForShell(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\"'\"'") + "'";
    }

    private TracedValue mayTimeOut(CallArguments call) {
        interpreter.branches.mayRaise(call.unknown().whyUnsure());
        return call.arg(0);
    }

    /**
     * Evaluates an asyncio task. Berth does not model how such tasks interleave, so it treats each as a separate
     * process, which makes any shared state that the task changes unknown.
     */
    private TracedValue concurrently(TracedValue awaitable) {
        return interpreter.branches.inProcess(
                interpreter.branches.newProcess(), () -> Awaitable.resolve(interpreter, awaitable));
    }

    /** The function runs when the result is awaited, and the awaiting code goes on only once it has returned. */
    private TracedValue inThread(CallArguments call) {
        CallArguments rest =
                new CallArguments(call.args().subList(1, call.args().size()), call.keywords(), call.at());
        return call.result(new PyCoroutine(interpreter, () -> interpreter.call(call.arg(0), rest)));
    }

    private TracedValue ready(TracedValue result, CallArguments call) {
        return call.result(new PyCoroutine(interpreter, () -> result));
    }

    private TracedValue importModule(CallArguments call) {
        String module = call.arg(0).text();
        TracedValue base = call.get(1, "package");
        if (module != null && module.matches("\\.\\w.*") && base != null && base.text() != null) {
            module = base.text() + module;
        }
        if (module == null || module.startsWith(".")) {
            interpreter.host.gap(call.at(), "it imports a module whose name Berth does not know");
            return call.unknown();
        }
        TracedValue loaded = interpreter.modules.load(module, call.at());
        if (loaded.doubt() != null) {
            interpreter.branches.mayRaise(loaded.whyUnsure());
        }
        return loaded;
    }

    private @Nullable TracedValue setOwnAttribute(CallArguments call) {
        String name = call.arg(1).text();
        if (!(call.arg(0).value() instanceof PyInstance instance) || name == null) {
            interpreter.unread.escape(call.arg(0), call.unknown().whyUnsure(), true);
            return null;
        }
        interpreter.branches.set(instance.attributes(), name, new PyDict.Entry(call.arg(2), call.at()));
        return call.none();
    }
}
