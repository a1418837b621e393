/** The YAML editor. */
@NullMarked
package dev.berth.views.editor;

import org.jspecify.annotations.NullMarked;
