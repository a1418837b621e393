package dev.berth.service.live;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A push or an undo that is worked out, and not applied yet.
 *
 * @param notes what is left out, and why
 * @param objections reasons against it, which the user may overrule
 * @param refusals reasons against it that nothing overrules
 * @param partial the result rests on something that the cluster did not show, so the objections may be its fault rather than the work's
 */
public record PushProposal(
        List<Step> steps,
        List<String> notes,
        List<String> objections,
        List<String> refusals,
        boolean partial,
        Action action) {
    /** One change; each line of its diff starts with {@code +} or {@code -}. */
    public record Step(String title, List<String> diff, List<String> consequences, String predicted) {}

    /** What came of one change. */
    public record Line(String title, String state, String predicted, String actual, boolean asPlanned) {}

    /** What came of all; {@code failure} says why it stopped midway. */
    public record Result(
            String id, List<Line> lines, @Nullable String failure) {
        public boolean asPlanned() {
            return failure == null && lines.stream().allMatch(Line::asPlanned);
        }
    }

    /** Whoever watches a push or an undo. */
    @FunctionalInterface
    public interface Progress {
        void step(String words);

        /** All is written, and only an effect is awaited. */
        default void waiting(String words) {
            step(words);
        }

        default boolean keepsWaiting() {
            return true;
        }
    }

    /** Checks that nothing relevant has changed, applies, and waits for the effect. */
    @FunctionalInterface
    public interface Action {
        Result apply(Duration wait, Progress progress);
    }

    public boolean isAllowed(boolean forced) {
        return !steps.isEmpty() && refusals.isEmpty() && (forced || objections.isEmpty());
    }

    /** Throws {@link ClusterException} if it stops before anything is changed. */
    public Result apply(boolean forced, Duration wait, Progress progress) {
        if (!isAllowed(forced)) {
            throw new IllegalStateException("This proposal may not be applied.");
        }
        return action.apply(wait, progress);
    }
}
