/** One descriptor for each kind of workload, and the arguments that kinds share. */
@NullMarked
package dev.berth.engine.format.kind;

import org.jspecify.annotations.NullMarked;
