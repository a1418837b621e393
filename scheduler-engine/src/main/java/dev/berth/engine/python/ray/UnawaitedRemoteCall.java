package dev.berth.engine.python.ray;

import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One call of a remote function or of an actor's method, until the program has waited for its result. */
final class UnawaitedRemoteCall {
    /** The task's resource request; null for an actor method call, which needs no resources beyond the actor's. */
    private final @Nullable RayRequest request;

    /** The tasks whose results are arguments of this one, and which therefore end before it. */
    private final List<UnawaitedRemoteCall> inputs = new ArrayList<>();

    /** How many tasks of each request this task keeps under way until it ends. */
    Map<RayRequest, Integer> children = Map.of();

    private boolean ended;

    /**
     * Identifies the arm of the unknown-condition branch in which the call was made. A wait in that same arm surely
     * finishes the task, because either both run or neither does.
     */
    private final long arm;

    UnawaitedRemoteCall(@Nullable RayRequest request, CallArguments call, long arm) {
        this.request = request;
        this.arm = arm;
        for (TracedValue argument : call.values()) {
            if (argument.value() instanceof ObjectRef reference && reference.task() != null) {
                inputs.add(reference.task());
            }
        }
    }

    /**
     * Records that the program has waited for this task's result, so this task and all the tasks whose results it takes
     * as inputs have finished.
     */
    void awaited(RayApiModel ray) {
        Deque<UnawaitedRemoteCall> finished = new ArrayDeque<>(List.of(this));
        while (!finished.isEmpty()) {
            UnawaitedRemoteCall task = finished.pop();
            if (!task.ended) {
                task.ended = true;
                finished.addAll(task.inputs);
                task.finish(ray);
            }
        }
        ray.requests.awaited();
    }

    private void finish(RayApiModel ray) {
        if (request == null || request.alive == 0) {
            return;
        }
        PyUnknown condition = ray.interpreter.branches.possible();
        if (condition == null || arm == ray.interpreter.branches.armId()) {
            ray.requests.setAlive(request, request.alive - 1);
            children.forEach((child, held) -> ray.requests.setAlive(child, Math.max(0, child.alive - held)));
        } else if (request.repeats == null) {
            // The program may or may not wait here, so it is unknown how many of these tasks run at once.
            request.repeats = condition;
        }
    }
}
