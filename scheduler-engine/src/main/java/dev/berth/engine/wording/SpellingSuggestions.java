package dev.berth.engine.wording;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Suggests the word that the user probably meant, for "Did you mean" messages. */
public final class SpellingSuggestions {
    private static final int MAX_WORD_LENGTH = 320;
    private static final int MOST_CANDIDATES = 2000;

    private SpellingSuggestions() {}

    /**
     * Returns the candidate closest to {@code typed}, if it is close enough for {@code typed} to be a typo. A missing
     * or extra prefix such as {@code ray.io/} counts as one edit.
     */
    public static Optional<String> nearest(String typed, Collection<String> candidates) {
        if (typed.length() > MAX_WORD_LENGTH) {
            return Optional.empty();
        }
        String word = typed.toLowerCase(Locale.ROOT);
        String best = null;
        int bestDistance = Math.max(1, Math.min(3, word.length() / 3)) + 1;
        for (String candidate : candidates.stream().limit(MOST_CANDIDATES).toList()) {
            String other = candidate.toLowerCase(Locale.ROOT);
            int distance =
                    differsOnlyByPrefix(word, other) || differsOnlyByPrefix(other, word) ? 1 : distance(word, other);
            if (distance < bestDistance && !candidate.equals(typed)) {
                best = candidate;
                bestDistance = distance;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Returns a "Did you mean" sentence to append to a message, or an empty string if no candidate is close. */
    public static String suggestion(String typed, Collection<String> candidates) {
        return nearest(typed, candidates)
                .map(word -> " Did you mean `" + word + "`?")
                .orElse("");
    }

    private static boolean differsOnlyByPrefix(String shorter, String longer) {
        return longer.endsWith("/" + shorter) || (longer.contains("/") && longer.endsWith("-" + shorter));
    }

    /** Returns the edit distance between two words, counting a swap of adjacent characters as one edit. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
