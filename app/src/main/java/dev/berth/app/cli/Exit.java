package dev.berth.app.cli;

import dev.berth.engine.format.Fields;
import dev.berth.engine.source.InputException;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.Value;
import dev.berth.views.port.ClusterException;
import java.nio.file.InvalidPathException;
import java.util.function.IntSupplier;

/** The exit statuses of the contract. */
final class Exit {
    static final int OK = 0;
    static final int WILL_NOT_RUN = 1;
    static final int BAD_INPUT = 2;
    static final int CLUSTER = 3;

    private Exit() {}

    /** Runs a command's work, and turns what it throws into a message and a status. */
    static int guarding(Terminal terminal, boolean json, IntSupplier work) {
        try {
            return work.getAsInt();
        } catch (InputException refused) {
            Location at = refused.location();
            return fail(
                    terminal,
                    json,
                    refused.describe(),
                    new Fields()
                            .put("error", refused.getMessage())
                            .put("file", at.file())
                            .put("line", at.line())
                            .put("column", at.column()),
                    BAD_INPUT);
        } catch (ClusterException failed) {
            return fail(terminal, json, String.valueOf(failed.getMessage()), CLUSTER);
        } catch (InvalidPathException odd) {
            return fail(
                    terminal,
                    json,
                    Value.quote(odd.getInput())
                            + " is no file name on this system. If it has accents, set LANG to a UTF-8 locale.",
                    BAD_INPUT);
        } catch (OutOfMemoryError full) {
            return fail(
                    terminal,
                    json,
                    "This input needs more memory than Java was given. Raise it, as with JAVA_TOOL_OPTIONS=-Xmx4g.",
                    BAD_INPUT);
        }
    }

    static int fail(Terminal terminal, boolean json, String message, int status) {
        return fail(terminal, json, "berth: " + message, new Fields().put("error", message), status);
    }

    private static int fail(Terminal terminal, boolean json, String message, Fields object, int status) {
        if (json) {
            terminal.json(object.map());
        } else {
            terminal.message(message);
        }
        return status;
    }
}
