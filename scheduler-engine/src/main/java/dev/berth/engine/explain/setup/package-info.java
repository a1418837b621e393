/** Is the cluster sound, whatever runs on it? */
@NullMarked
package dev.berth.engine.explain.setup;

import org.jspecify.annotations.NullMarked;
