package dev.berth.engine.python.ray;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.python.request.RayRequestLog;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.TracedValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows a program, usually a notebook, that connects to several Rays in turn, and keeps only the work for the planned one. */
public final class ConnectionTracker {
    private static final Pattern HEAD_SERVICE = Pattern.compile("ray://([\\w-]+)-head-svc\\b.*");
    private static final Pattern OTHER_INIT = Pattern.compile("(?m)^[^#\\n]*\\bray\\.init\\((?![^)]*[\"']local[\"'])");

    private final RayRequestLog requests;
    private @Nullable SyntaxNode lastInit;
    private final boolean starterIsElsewhere;
    private boolean isConnected;
    private boolean wasElsewhere;

    /** The name of the planned RayCluster; empty if it is not known. */
    public String clusterName = "";

    ConnectionTracker(RayRequestLog requests) {
        this.requests = requests;
        // A program that another one starts has a connection of its own.
        starterIsElsewhere = requests.isConnectedElsewhere;
        requests.isConnectedElsewhere = false;
    }

    /** Notes a {@code ray.init}, and returns whether it leaves the planned cluster, which the same file connects to at another time. */
    boolean connectsElsewhereForAWhile(@Nullable TracedValue address, SyntaxNode at) {
        if (isConnected) {
            if (requests.isConnectedElsewhere) {
                requests.gap(
                        at,
                        "it calls `ray.init` again with no `ray.shutdown`, which Ray refuses or ignores, so its work may go to another Ray");
            }
            requests.isConnectedElsewhere = false;
            return false;
        }
        isConnected = true;
        String text = address == null ? "" : requireNonNullElse(address.text(), "");
        lastInit = at;
        String program = at.script.root().text();
        Matcher head = HEAD_SERVICE.matcher(text);
        requests.isConnectedElsewhere = text.equals("local")
                ? OTHER_INIT.matcher(program).find()
                : head.matches()
                        && !head.group(1).equals(clusterName)
                        && program.contains("ray://" + clusterName + "-head-svc");
        wasElsewhere |= requests.isConnectedElsewhere;
        return requests.isConnectedElsewhere;
    }

    void disconnect() {
        isConnected = false;
        requests.isConnectedElsewhere = false;
    }

    /** Reports a program that used another Ray and has no work on the planned one. */
    void finish() {
        if (lastInit != null && wasElsewhere && requests.all.isEmpty()) {
            requests.gap(lastInit, "it connects to another Ray, and does not use this cluster");
        }
        requests.isConnectedElsewhere = starterIsElsewhere;
    }
}
