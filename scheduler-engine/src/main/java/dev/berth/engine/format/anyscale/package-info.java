/**
 * Reads Anyscale's jobs, services and compute configs. It may use the model, the documents, the table of machines and
 * the reader of Serve configs.
 */
@NullMarked
package dev.berth.engine.format.anyscale;

import org.jspecify.annotations.NullMarked;
