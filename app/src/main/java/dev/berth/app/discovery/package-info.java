/**
 * Looks through a repository for Ray clusters and their work, pairs them by evidence, and proposes a berth.yaml. It
 * runs nothing of the repository's, and fetches nothing.
 */
@NullMarked
package dev.berth.app.discovery;

import org.jspecify.annotations.NullMarked;
