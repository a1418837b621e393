/**
 * Reads and writes Berth's own scenario format and price lists. It also holds {@code ScenarioBuilder} and
 * {@code ClusterMerger}, which the readers of all formats fill. It opens no file: a file that another names comes
 * through a resolver.
 */
@NullMarked
package dev.berth.engine.format.scenario;

import org.jspecify.annotations.NullMarked;
