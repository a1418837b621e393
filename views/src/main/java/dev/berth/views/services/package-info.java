/**
 * The interfaces through which the console reaches the outside: file dialogs, questions to the user, threads, and the
 * record that bundles them with the disk and the clusters. The launcher and the tests supply them. This package uses
 * no other package of the console, and no JavaFX.
 */
@NullMarked
package dev.berth.views.services;

import org.jspecify.annotations.NullMarked;
