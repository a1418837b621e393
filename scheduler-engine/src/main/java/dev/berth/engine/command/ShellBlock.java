package dev.berth.engine.command;

import java.util.Map;

/**
 * Shell text that a file holds.
 *
 * @param label the make target that it belongs to; otherwise empty
 * @param line the line of the file on which the text starts
 * @param folder where it runs
 * @param exported the variables that it starts with; one whose value is not known holds a {@code $}
 */
record ShellBlock(String label, String text, int line, String folder, Map<String, String> exported) {
    /** Stands in shell text for a value that is not known. Nothing sets this variable. */
    static final String UNKNOWN = "${UNKNOWN}";
}
