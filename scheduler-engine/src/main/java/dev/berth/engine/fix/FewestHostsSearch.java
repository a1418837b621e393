package dev.berth.engine.fix;

import dev.berth.engine.finding.Remedy;
import dev.berth.engine.input.InputLimits;
import java.util.Optional;
import java.util.function.Function;

/** A rule only estimates the hosts that a remedy needs. This finds the fewest that serve as well. */
public final class FewestHostsSearch {
    private FewestHostsSearch() {}

    /**
     * Tries one replica fewer, and while that serves, doubles the cut and then halves the gap.
     *
     * @param proven the proof of the remedy as it is
     * @param prove empty for a smaller remedy that does not serve
     */
    public static <P> P of(Remedy remedy, P proven, Function<Remedy, Optional<P>> prove) {
        P best = proven;
        long serves = 0;
        long fails = InputLimits.NODES;
        while (fails - serves > 1) {
            long fewer = Math.min(2 * serves + 1, (serves + fails) / 2);
            Optional<P> smaller = remedy.withFewerReplicas().apply(fewer).flatMap(prove);
            if (smaller.isPresent()) {
                best = smaller.get();
                serves = fewer;
            } else {
                fails = fewer;
            }
        }
        return best;
    }
}
