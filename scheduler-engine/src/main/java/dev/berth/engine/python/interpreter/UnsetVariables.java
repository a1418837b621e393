package dev.berth.engine.python.interpreter;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The environment variables that a program looks for and that Berth was not given. */
public final class UnsetVariables {
    /**
     * Matches the names of variables that hold credentials, or that Anyscale sets. These are usually injected from outside the repository, so
     * one that the inputs lack may still be set.
     */
    private static final Pattern CREDENTIAL =
            Pattern.compile("(.*_)?(TOKEN|API_KEY|ACCESS_KEY(_ID)?|SECRET(_KEY)?|PASSWORD)|ANYSCALE_\\w+");

    private final Set<String> missed = new LinkedHashSet<>();

    /**
     * Handles a lookup of an environment variable that the inputs do not set. Returns true if its name suggests a
     * credential, which may be injected from elsewhere. Otherwise records it as unset and returns false.
     */
    boolean mayBeSetAfterMiss(String name) {
        if (CREDENTIAL.matcher(name).matches()) {
            return true;
        }
        missed.remove(name);
        missed.add(name);
        return false;
    }

    /**
     * Returns the environment variables that the program looked up and that Berth assumed to be unset, the most
     * recently looked up first.
     */
    public List<String> latestFirst() {
        List<String> names = new ArrayList<>(missed);
        Collections.reverse(names);
        return names;
    }
}
