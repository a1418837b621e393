/**
 * Maps the output of Helm or kustomize back to the user's values files and overlays, so that findings point there and
 * fixes are made there. It runs neither program: the application supplies a {@code Renderer}.
 */
@NullMarked
package dev.berth.engine.format.render;

import org.jspecify.annotations.NullMarked;
