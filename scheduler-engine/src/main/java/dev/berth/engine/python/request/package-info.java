/**
 * Logs what a program asks Ray for and when it ends, and turns that log into workloads through the readers of the
 * scenario format.
 */
@NullMarked
package dev.berth.engine.python.request;

import org.jspecify.annotations.NullMarked;
