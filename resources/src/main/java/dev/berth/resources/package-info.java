/**
 * The files that ship inside Berth (themes, fonts and examples), and the class that reads them. It uses no other
 * module.
 */
@NullMarked
package dev.berth.resources;

import org.jspecify.annotations.NullMarked;
