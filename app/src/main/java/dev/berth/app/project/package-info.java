/** Repositories: berth.yaml, Helm, kustomize and Git, none of which is let run what the repository chooses. */
@NullMarked
package dev.berth.app.project;

import org.jspecify.annotations.NullMarked;
