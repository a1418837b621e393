package dev.berth.engine.kubernetes;

import dev.berth.engine.origin.Origin;

/**
 * How much of one limit of a quota or a queue is used once a plan is carried out.
 *
 * @param owner such as {@code quota compute}
 * @param byOthers what work other than the Ray cluster uses
 */
public record LimitGauge(String owner, String resource, long byOthers, long byCluster, long limit, Origin origin) {
    /** Such as {@code 32 of 40}. */
    public String describe() {
        return Amounts.format(resource, byOthers + byCluster) + " of " + Amounts.format(resource, limit);
    }
}
