/** Serve's config files. */
@NullMarked
package dev.berth.engine.format.serve;

import org.jspecify.annotations.NullMarked;
