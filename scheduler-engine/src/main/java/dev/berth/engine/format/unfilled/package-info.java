/**
 * Decides what a placeholder with no value means, by where it stands in a KubeRay manifest, a launcher file or a
 * Serve config. The format's reader gets a copy of the document with stand-ins, and what it made of those is then
 * marked as unknown.
 */
@NullMarked
package dev.berth.engine.format.unfilled;

import org.jspecify.annotations.NullMarked;
