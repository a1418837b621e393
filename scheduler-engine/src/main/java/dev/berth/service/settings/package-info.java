/**
 * What the console keeps between runs, and the interface that stores it.
 */
@NullMarked
package dev.berth.service.settings;

import org.jspecify.annotations.NullMarked;
