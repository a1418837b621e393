/** The dry run: place, scale, start whole replicas and place again, until nothing changes. */
@NullMarked
package dev.berth.engine.plan;

import org.jspecify.annotations.NullMarked;
