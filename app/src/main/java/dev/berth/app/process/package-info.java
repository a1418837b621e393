/** Finds the programs that Berth starts, such as Helm or a credential plugin. It uses nothing else of Berth. */
@NullMarked
package dev.berth.app.process;

import org.jspecify.annotations.NullMarked;
