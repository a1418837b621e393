/**
 * The interface to the user's files, which the console's tests replace with files in memory.
 */
@NullMarked
package dev.berth.service.files;

import org.jspecify.annotations.NullMarked;
