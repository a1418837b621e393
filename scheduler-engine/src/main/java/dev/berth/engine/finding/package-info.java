/** What Berth reports, and the remedies that it proposes. Readers and rules both make these. */
@NullMarked
package dev.berth.engine.finding;

import org.jspecify.annotations.NullMarked;
