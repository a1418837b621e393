/**
 * The commands that plan: plan, check, show, match, autoscale, diff, fix, size and drill. They reach the engine
 * through the dry-run service. Only fix and size write, and only to the files that they were given.
 */
@NullMarked
package dev.berth.app.cli.dryrun;

import org.jspecify.annotations.NullMarked;
