/**
 * Reads, writes and observes changes on the cluster, with one {@code ChangeApplier} for each kind of target. This is
 * the only package that sends writes to Ray or Kubernetes. It may use {@code app.live} and {@code change}, and knows
 * nothing of the journal or of plans.
 */
@NullMarked
package dev.berth.app.push.apply;

import org.jspecify.annotations.NullMarked;
