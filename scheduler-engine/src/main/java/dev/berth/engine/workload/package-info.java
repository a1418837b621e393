/** Each kind of workload, and the requests that Ray's libraries turn it into. */
@NullMarked
package dev.berth.engine.workload;

import org.jspecify.annotations.NullMarked;
