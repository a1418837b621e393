/**
 * Turns the user's files and their plan into the changes of a push, with one drafter for each kind of target, and
 * explains what cannot be pushed. It may read from the cluster, and use the appliers to read current values, but
 * never writes.
 */
@NullMarked
package dev.berth.app.push.draft;

import org.jspecify.annotations.NullMarked;
