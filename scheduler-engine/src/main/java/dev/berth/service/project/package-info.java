/**
 * A project, as a berth.yaml describes it, and the interface that reads projects from the disk and from Git. The app
 * module implements it.
 */
@NullMarked
package dev.berth.service.project;

import org.jspecify.annotations.NullMarked;
