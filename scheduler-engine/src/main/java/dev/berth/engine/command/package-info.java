/**
 * Finds the commands that a repository keeps in Makefiles, shell scripts, workflows and the code blocks of its
 * documents, and picks out those that submit work to Ray or install a chart. It uses the shell interpreter, and runs
 * nothing.
 */
@NullMarked
package dev.berth.engine.command;

import org.jspecify.annotations.NullMarked;
