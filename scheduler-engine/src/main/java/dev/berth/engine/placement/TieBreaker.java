package dev.berth.engine.placement;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** The choices that Ray leaves to hash order or random numbers. Each seed is one way that they could fall. */
public final class TieBreaker {
    /** Ties go to the first in input order. */
    public static final int FIRST = 0;
    /** Ties go to the last in input order. */
    public static final int LAST = 1;

    private final int seed;
    private final SplittableRandom random;

    public TieBreaker(int seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
    }

    /** A node's place among equals: lower wins. Never negative. */
    int rank(int node) {
        if (seed == FIRST) {
            return node;
        }
        if (seed == LAST) {
            return Integer.MAX_VALUE - node;
        }
        long mixed = (node + 1 + 0x632BE5ABL * seed) * 0x9E3779B97F4A7C15L;
        return (int) (((mixed ^ (mixed >>> 31)) * 0xBF58476D1CE4E5B9L) >>> 33);
    }

    /** False if every draw is of the first position. */
    boolean draws() {
        return seed > LAST;
    }

    /** One of the first {@code options} positions. */
    int draw(int options) {
        return draws() ? random.nextInt(options) : 0;
    }

    /** Whether things that have no fixed order come reversed. */
    boolean reverses() {
        return seed % 2 == 1;
    }

    public <T> void shuffle(List<T> items) {
        if (seed != FIRST) {
            Collections.shuffle(items, new Random(random.nextLong()));
        }
    }
}
