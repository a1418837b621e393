/** The open project's files and environments, and the comparison with an earlier plan. */
@NullMarked
package dev.berth.views.project;

import org.jspecify.annotations.NullMarked;
