/** Ties what Helm or kustomize printed to the files that the user keeps. */
@NullMarked
package dev.berth.engine.format.render;

import org.jspecify.annotations.NullMarked;
