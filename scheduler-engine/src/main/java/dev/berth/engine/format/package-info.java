/**
 * Reads input texts into one scenario. This package detects each document's format and merges live with drafted
 * workloads; its subpackages read Berth's own format, KubeRay manifests, launcher files and Serve configs. It opens no
 * file: a file that another names comes through a resolver.
 */
@NullMarked
package dev.berth.engine.format;

import org.jspecify.annotations.NullMarked;
