/**
 * Reads the Kubernetes objects beneath a Ray cluster, as {@code kubectl get} prints them or as people write them, and
 * a scenario's {@code kubernetes} section. It builds the records of {@code engine.kubernetes}.
 */
@NullMarked
package dev.berth.engine.format.kubernetes;

import org.jspecify.annotations.NullMarked;
