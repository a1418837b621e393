/** What a Python program asks of Ray, as workloads with places in its text. */
@NullMarked
package dev.berth.engine.format.python;

import org.jspecify.annotations.NullMarked;
