/**
 * Finds the jobs that the console has seen, and opens a job's observed needs as a document.
 */
@NullMarked
package dev.berth.views.state.observe;

import org.jspecify.annotations.NullMarked;
