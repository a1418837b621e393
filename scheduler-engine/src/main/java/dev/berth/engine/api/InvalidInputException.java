package dev.berth.engine.api;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.input.InputException;

/**
 * Thrown for input that is malformed, or that Ray's API would refuse. The message has one line for each error;
 * {@link #file} and {@link #line} locate the first.
 */
public final class InvalidInputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String file;
    private final int line;

    InvalidInputException(InputException cause) {
        super(cause.all().stream().map(InputException::describe).collect(joining("\n")), cause);
        file = cause.location().file();
        line = cause.location().line();
    }

    /** Returns the name of the input at fault. */
    public String file() {
        return file;
    }

    /** Returns the line at fault, counted from 1. */
    public int line() {
        return line;
    }
}
