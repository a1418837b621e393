package dev.berth.app.push;

import dev.berth.service.live.PushProposal;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Asks again and again, up to a deadline. */
final class Poll {
    private static final long FIRST_PAUSE_MS = 50;
    private static final long MAX_PAUSE_MS = 1500;

    private Poll() {}

    /** One wait for all the effects of a push or an undo, which the user may end. */
    record Deadline(Instant end, PushProposal.Progress progress) {
        Deadline(Duration wait, PushProposal.Progress progress) {
            this(Instant.now().plus(wait), progress);
        }

        <T> T await(ClusterChange change, Supplier<T> ask, Predicate<T> isFinal) {
            progress.waiting("Waiting for: " + change.title());
            Duration left = Duration.between(Instant.now(), end);
            return until(left, ask, answer -> isFinal.test(answer) || !progress.keepsWaiting());
        }
    }

    /** The first answer that is final, else the last one. An interrupt ends the wait. */
    static <T> T until(Duration wait, Supplier<T> ask, Predicate<T> isFinal) {
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE_MS; ; pause = Math.min(MAX_PAUSE_MS, pause * 2)) {
            T answer = ask.get();
            if (isFinal.test(answer) || System.nanoTime() - start >= wait.toNanos()) {
                return answer;
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException stopped) {
                return answer;
            }
        }
    }
}
