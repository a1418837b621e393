package dev.berth.app.cli.terminal;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.MapBuilder;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.Location;
import dev.berth.service.failure.InternalFaults;
import dev.berth.service.live.ClusterException;
import java.nio.file.InvalidPathException;
import java.util.Map;
import java.util.function.IntSupplier;

/** The exit statuses of the contract. */
public final class ExitStatus {
    public static final int OK = 0;
    public static final int WILL_NOT_RUN = 1;
    public static final int BAD_INPUT = 2;
    public static final int CLUSTER = 3;
    public static final int UNKNOWN = 4;

    /** A fault in Berth itself. The number is {@code EX_SOFTWARE} of {@code sysexits.h}. */
    public static final int INTERNAL_FAULT = 70;

    private ExitStatus() {}

    /** The status of a command that has a verdict on the work. */
    public static int of(boolean fails, boolean hasUnknown) {
        if (fails) {
            return WILL_NOT_RUN;
        }
        return hasUnknown ? UNKNOWN : OK;
    }

    /** The status of several scenarios: a failure counts before unknown work. */
    public static int worse(int one, int other) {
        if (one == UNKNOWN || other == UNKNOWN) {
            int rest = one == UNKNOWN ? other : one;
            return rest == OK ? UNKNOWN : rest;
        }
        return Math.max(one, other);
    }

    /** Runs a command's work, and turns what it throws into a message and a status. */
    public static int guarding(Terminal terminal, boolean json, IntSupplier work) {
        try {
            return work.getAsInt();
        } catch (InputException refused) {
            if (json) {
                terminal.json(object(refused)
                        .put(
                                "errors",
                                Lists.map(refused.all(), each -> object(each).map()))
                        .map());
            } else {
                refused.all().forEach(each -> terminal.message(each.describe()));
            }
            return BAD_INPUT;
        } catch (ClusterException failed) {
            return fail(terminal, json, String.valueOf(failed.getMessage()), CLUSTER);
        } catch (InvalidPathException odd) {
            return fail(
                    terminal,
                    json,
                    quote(odd.getInput())
                            + " is no file name on this system. If it has accents, set LANG to a UTF-8 locale.",
                    BAD_INPUT);
        } catch (OutOfMemoryError full) {
            return fail(
                    terminal,
                    json,
                    "This input needs more memory than Java was given. Raise it, as with JAVA_TOOL_OPTIONS=-Xmx4g.",
                    BAD_INPUT);
        } catch (RuntimeException | StackOverflowError | LinkageError fault) {
            return fail(terminal, json, InternalFaults.report(fault), INTERNAL_FAULT);
        }
    }

    private static MapBuilder object(InputException refused) {
        Location at = refused.location();
        return new MapBuilder()
                .put("error", refused.getMessage())
                .put("file", at.file())
                .put("line", at.line())
                .put("column", at.column());
    }

    public static int fail(Terminal terminal, boolean json, String message, int status) {
        if (json) {
            terminal.json(Map.of("error", message));
        } else {
            terminal.message("berth: " + message);
        }
        return status;
    }
}
