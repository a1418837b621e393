/** The program: its entry point and wiring. */
@NullMarked
package dev.berth.app;

import org.jspecify.annotations.NullMarked;
