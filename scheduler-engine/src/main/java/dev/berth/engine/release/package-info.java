/** What a release of Ray makes of the work that was written. */
@NullMarked
package dev.berth.engine.release;

import org.jspecify.annotations.NullMarked;
