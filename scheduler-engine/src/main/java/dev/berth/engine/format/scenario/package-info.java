/** Berth's own format, and the parts that every format reads into. */
@NullMarked
package dev.berth.engine.format.scenario;

import org.jspecify.annotations.NullMarked;
