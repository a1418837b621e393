/**
 * Groups of options that several commands share, each with the code that turns them into a request.
 */
@NullMarked
package dev.berth.app.cli.option;

import org.jspecify.annotations.NullMarked;
