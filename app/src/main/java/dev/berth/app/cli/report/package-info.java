/**
 * Renders results as text, JSON, SARIF, Markdown and patches. It decides nothing: every fact comes from the engine.
 */
@NullMarked
package dev.berth.app.cli.report;

import org.jspecify.annotations.NullMarked;
