package dev.berth.views.model;

import java.util.concurrent.Executor;

/**
 * Where work runs.
 *
 * @param planner one thread, because a plan is not thread-safe
 * @param files one thread, so that writes keep their order
 */
public record Threads(Executor ui, Executor planner, Executor files, Executor network) {}
