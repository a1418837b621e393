/**
 * Access to local files: the user's input files, and Berth's data folder with its settings and unsaved texts. It may
 * read and write the file system. It uses no network, and no other package of the application.
 */
@NullMarked
package dev.berth.app.store;

import org.jspecify.annotations.NullMarked;
