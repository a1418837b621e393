/**
 * Groups of options that several commands share, each with the code that turns them into a request. That code may read
 * files, recordings and live clusters, and changes no cluster or input file.
 */
@NullMarked
package dev.berth.app.cli.option;

import org.jspecify.annotations.NullMarked;
