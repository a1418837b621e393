package dev.berth.engine.python;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.python.config.ProgramFiles;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.shell.ShellCommandListener;
import dev.berth.engine.python.stdlib.JavaLibraryModel;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows a job that a program submits, with Ray's {@code JobSubmissionClient} or through CodeFlare, into its entrypoint. */
final class JobSubmissionModel implements JavaLibraryModel {
    private static final Pattern ENDS_A_JOB = Pattern.compile("tail_job_logs|stop_job|delete_job|stop|delete");
    private static final Pattern ASKS_ABOUT_A_JOB = Pattern.compile("get_job_(status|info)|status");

    private final Interpreter interpreter;
    private final Supplier<EntrypointFollower> followers;
    private final Supplier<PyDict> clusterVariables;
    private final List<EntrypointFollower> running = new ArrayList<>();

    /** The environment variables that the program sets on a cluster that it creates, with CodeFlare's {@code envs} argument. */
    private final PyDict createdVariables = new PyDict();

    JobSubmissionModel(
            Interpreter interpreter, Supplier<EntrypointFollower> followers, Supplier<PyDict> clusterVariables) {
        this.interpreter = interpreter;
        this.followers = followers;
        this.clusterVariables = clusterVariables;
    }

    @Override
    public @Nullable TracedValue call(String function, CallArguments call) {
        if (function.matches("(ray|codeflare_sdk)\\.(.*\\.)?RuntimeEnv")) {
            return call.result(interpreter.dict("").putAll(call.keywords()));
        }
        return function.matches("ray\\..*\\.JobSubmissionClient|codeflare_sdk\\.(.*\\.)?RayJobClient")
                ? client(call.at())
                : null;
    }

    TracedValue client(SyntaxNode at) {
        return new TracedValue(
                new PyObject() {
                    @Override
                    public TracedValue attribute(String name, SyntaxNode place) {
                        return PyObject.builtin(
                                place,
                                call -> name.equals("submit_job")
                                        ? submit(call.named("entrypoint", "job_id", "runtime_env"), call)
                                        : manage(name, call));
                    }

                    @Override
                    public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
                        if (mayChange) {
                            followers
                                    .get()
                                    .gap(
                                            why.at(),
                                            "it hands a job client to code that Berth has not read, which may submit a job");
                        }
                    }
                },
                at);
    }

    void addClusterVariables(TracedValue variables) {
        addVariables(variables, createdVariables);
    }

    /**
     * Handles a job client call other than a submission. A job counts as ended once the program stops it, deletes it,
     * tails its logs or polls its status in a loop. Berth does not track which job a call names, so this applies only
     * while exactly one job is running.
     */
    TracedValue manage(String method, CallArguments call) {
        boolean waits = ASKS_ABOUT_A_JOB.matcher(method).matches() && interpreter.branches.repeats() != null;
        if (running.size() == 1 && (waits || ENDS_A_JOB.matcher(method).matches())) {
            running.remove(0).endFinished();
        }
        return call.unknown();
    }

    TracedValue submit(PyDict arguments, CallArguments call) {
        EntrypointFollower follower = followers.get();
        TracedValue entrypoint = arguments.given("entrypoint");
        TracedValue given = arguments.given("runtime_env");
        PyDict runtimeEnv = given == null ? new PyDict() : given.dict();
        TracedValue folder = runtimeEnv == null ? null : runtimeEnv.given("working_dir");
        PyDict variables = clusterVariables.get().putAll(createdVariables);
        Optional.ofNullable(runtimeEnv)
                .map(env -> env.given("env_vars"))
                .ifPresent(own -> addVariables(own, variables));
        PartlyKnownCommand command = entrypoint == null
                ? null
                : PartlyKnownCommand.of(entrypoint, variables).orElse(null);
        if (entrypoint == null || command == null) {
            follower.gap(
                    call.at(),
                    "it submits a job whose entrypoint depends on "
                            + (entrypoint == null ? call.unknown() : entrypoint)
                                    .whyUnsure()
                                    .reason());
            return call.unknown();
        }
        if (runtimeEnv == null
                || runtimeEnv.keyDoubt() != null
                || arguments.keyDoubt() != null
                || (folder != null && folder.text() == null)) {
            follower.gap(call.at(), "it submits a job whose runtime environment Berth could not evaluate");
            return call.unknown();
        }
        if (arguments.entries.entrySet().stream()
                .anyMatch(entry -> entry.getKey().toString().startsWith("entrypoint_")
                        && !Objects.equals(entry.getValue().value().truth(), false))) {
            follower.gap(call.at(), "Berth does not plan the `entrypoint_*` resources of a job that a program submits");
        }

        String path = folder == null ? "." : requireNonNull(folder.text()).replaceFirst("(?<=.)/+$", "");
        if (path.contains("://")) {
            follower.gap(
                    requireNonNull(folder).at(),
                    "the job's code is in a remote `working_dir`, which Berth does not fetch");
            return call.unknown();
        }
        follower.run(new ShellCommandListener.Command(
                command.inShell(entrypoint),
                command.environment(),
                path.startsWith("/") ? path : ProgramFiles.WORKING_DIRECTORY + "/" + path,
                interpreter.branches.possible(),
                interpreter.branches.repeats(),
                interpreter.branches.repeats() != null));
        running.add(follower);
        return call.unknown();
    }

    private static void addVariables(TracedValue given, PyDict variables) {
        PyDict known = given.dict();
        if (known != null) {
            variables.putAll(known);
        } else {
            PyUnknown why = given.whyUnsure();
            variables.entries.replaceAll(
                    (name, entry) -> entry.with(entry.value().or(why)));
            variables.open = why;
        }
    }
}
