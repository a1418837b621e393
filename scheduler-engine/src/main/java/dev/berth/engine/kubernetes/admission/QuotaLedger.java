package dev.berth.engine.kubernetes.admission;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.kubernetes.Amounts;
import dev.berth.engine.kubernetes.LimitGauge;
import dev.berth.engine.kubernetes.PodFootprint;
import dev.berth.engine.kubernetes.PodObstacle;
import dev.berth.engine.kubernetes.PodSpec;
import dev.berth.engine.kubernetes.ResourceQuota;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps the use of a namespace's ResourceQuotas during one plan, and refuses the pod that would pass one. */
public final class QuotaLedger {
    public static final String QUOTA = "quota";

    private final List<ResourceQuota> quotas;

    /** For each quota, what the planned pods use. */
    private final List<Amounts> planned;

    public QuotaLedger(List<ResourceQuota> quotas) {
        this.quotas = quotas;
        planned = new ArrayList<>(Collections.nCopies(quotas.size(), Amounts.NONE));
    }

    /** Checks a pod that already has its defaults. It charges nothing. */
    public Optional<PodObstacle> check(PodSpec pod, PodFootprint footprint) {
        for (int index = 0; index < quotas.size(); index++) {
            ResourceQuota quota = quotas.get(index);
            Amounts asked = quota.charge(footprint);
            Map<String, String> problems = new LinkedHashMap<>();
            for (String key : asked.names()) {
                long used = quota.used().get(key) + planned.get(index).get(key);
                unstated(pod, key)
                        .or(() -> excess(key, quota.hard().get(key), used, asked.get(key)))
                        .ifPresent(problem -> problems.put(key, problem));
            }
            if (!problems.isEmpty()) {
                return Optional.of(PodObstacle.refused(
                        QUOTA,
                        "the namespace's quota " + code(quota.name()) + " "
                                + String.join(". It also ", problems.values()),
                        requireNonNull(
                                quota.lines().get(problems.keySet().iterator().next()))));
            }
        }
        return Optional.empty();
    }

    private static Optional<String> excess(String key, long hard, long used, long asked) {
        if (asked == 0 || used + asked <= hard) {
            return Optional.empty();
        }
        return Optional.of("allows " + Amounts.describe(key, hard) + " (" + code(key) + "), and "
                + Amounts.format(key, used) + (Amounts.format(key, used).equals("1") ? " is" : " are")
                + " used; a pod asks for " + Amounts.format(key, asked));
    }

    /** Under a quota on CPU or memory, every container must state its own figure, unless the pod states one for all. */
    private static Optional<String> unstated(PodSpec pod, String key) {
        String resource = ResourceQuota.resourceOf(key);
        boolean statesPodLevel = !pod.extras().podRequests().isEmpty()
                || !pod.extras().podLimits().isEmpty();
        if (statesPodLevel || !(resource.equals(Amounts.CPU) || resource.equals(Amounts.MEMORY))) {
            return Optional.empty();
        }
        boolean onLimits = key.startsWith("limits.");
        return pod.allContainers()
                .filter(container -> !(onLimits ? container.limits() : container.requests()).has(resource))
                .findFirst()
                .map(container -> "limits " + code(key) + ", so every container must state it, and "
                        + code(container.name()) + " does not");
    }

    /** Adds that many pods to the use, or takes them off if {@code pods} is negative. */
    public void charge(PodFootprint footprint, int pods) {
        for (int index = 0; index < quotas.size(); index++) {
            planned.set(
                    index,
                    planned.get(index).plus(quotas.get(index).charge(footprint).times(pods)));
        }
    }

    /** Charges a running pod that the inputs do not list. A quota with a status already counts it as used. */
    public void chargeWhereNotReported(PodFootprint footprint) {
        for (int index = 0; index < quotas.size(); index++) {
            if (quotas.get(index).editable()) {
                planned.set(index, planned.get(index).plus(quotas.get(index).charge(footprint)));
            }
        }
    }

    public List<LimitGauge> gauges() {
        List<LimitGauge> gauges = new ArrayList<>();
        for (int index = 0; index < quotas.size(); index++) {
            ResourceQuota quota = quotas.get(index);
            for (String key : quota.hard().names()) {
                gauges.add(new LimitGauge(
                        "quota " + quota.name(),
                        key,
                        quota.used().get(key),
                        planned.get(index).get(key),
                        quota.hard().get(key),
                        requireNonNull(quota.lines().get(key))));
            }
        }
        return gauges;
    }
}
