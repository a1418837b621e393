/** The command line. */
@NullMarked
package dev.berth.app.cli;

import org.jspecify.annotations.NullMarked;
