/**
 * What template languages share: values that are exact or unknown, the operations on them, and the expansion of
 * substitutions, conditions and loops into a text that remembers where each piece was written. It knows no syntax.
 */
@NullMarked
package dev.berth.engine.format.template;

import org.jspecify.annotations.NullMarked;
