/**
 * Libraries as data. A model is a YAML file that says what a library's calls and commands ask of the cluster. This
 * package reads such files, and carries them out with Berth's own interpreter. The format is described in {@code
 * docs/library-models.md}.
 */
@NullMarked
package dev.berth.engine.python.library;

import org.jspecify.annotations.NullMarked;
