/**
 * What several rules need to know about a plan, worked out once: which nodes and types match a selector, which
 * resource is short and who holds it, and common remedies. It reports no finding itself.
 */
@NullMarked
package dev.berth.engine.explain.evidence;

import org.jspecify.annotations.NullMarked;
