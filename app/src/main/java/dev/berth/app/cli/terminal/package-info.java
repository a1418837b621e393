/**
 * What every command prints with: the streams, colours, tables and exit statuses. It knows no command.
 */
@NullMarked
package dev.berth.app.cli.terminal;

import org.jspecify.annotations.NullMarked;
