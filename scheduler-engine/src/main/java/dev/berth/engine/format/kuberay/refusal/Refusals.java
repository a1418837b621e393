package dev.berth.engine.format.kuberay.refusal;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.input.InputException;
import dev.berth.engine.kubernetes.KubeRayOperator;
import dev.berth.engine.kubernetes.KubeRayOperator.Gate;
import dev.berth.engine.kubernetes.KubeRayOperator.Release;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Collects the operator's refusals of one object. One that holds for certain is an error, and one that depends on what is not known of the operator is a warning. */
public final class Refusals {
    private static final String HOW_TO_SETTLE = "Give the operator's Deployment as an input, and Berth will know.";

    private final KubeRayOperator operator;
    private final String refused;
    private final String subject;
    private final List<Finding> findings = new ArrayList<>();

    /** A clause that says when the refusals that are being added apply; empty if they always do. */
    private String condition = "";

    /**
     * Starts with no refusal.
     *
     * @param refused what the operator does, such as "rejects this RayJob"
     * @param subject tells these findings from those of another object or group
     */
    public Refusals(KubeRayOperator operator, String refused, String subject) {
        this.operator = operator;
        this.refused = refused;
        this.subject = subject;
    }

    public List<Finding> findings() {
        return List.copyOf(findings);
    }

    /** Runs a check, which says nothing if a field that it asks about is left open or malformed. */
    void check(Runnable check) {
        try {
            check.run();
        } catch (InputException undecided) {
            // A placeholder has a finding of its own, and the readers report what is malformed.
        }
    }

    /** Refuses a field if the test holds. */
    void when(
            Release since,
            ManifestField field,
            Predicate<ManifestField> test,
            String why,
            List<Function<ManifestField, Remedy>> remedies) {
        check(() -> {
            if (test.test(field)) {
                add(since, field.place(), why, Lists.map(remedies, remedy -> remedy.apply(field)));
            }
        });
    }

    void when(Release since, ManifestField field, Predicate<ManifestField> test, String why) {
        when(since, field, test, why, List.of());
    }

    /** Refuses a field if the test holds, and offers to remove it. */
    void removeWhen(Release since, ManifestField field, Predicate<ManifestField> test, String why) {
        when(since, field, test, why, List.of(ManifestField::removal));
    }

    /** Adds a refusal that came with a release. Nothing is added for an operator that is known to be older. */
    public void add(Release since, DocumentValue at, String why, List<Remedy> remedies) {
        if (!operator.has(since).orElse(true)) {
            return;
        }
        String who = since.equals(Release.V1_0) ? "KubeRay " : "From " + since + " on, KubeRay ";
        report(who + refused + condition + ": " + why, condition.isEmpty(), at, why, remedies);
    }

    /** Runs checks that 1.7 added for fields which 1.6 already has, and accepts. */
    void addedIn17(Runnable checks) {
        under(operator.has(Release.V1_7), ", though earlier releases do not", checks);
    }

    /** Runs checks that the operator makes only while a gate is on. */
    void whileOn(Gate gate, Runnable checks) {
        under(operator.isOn(gate), " if its feature gate " + code(gate.id) + " is on", checks);
    }

    private void under(Optional<Boolean> applies, String clause, Runnable checks) {
        if (applies.orElse(true)) {
            String outer = condition;
            condition += applies.isPresent() ? "" : clause;
            check(checks);
            condition = outer;
        }
    }

    /** Refuses a field that needs a gate, unless that is on. */
    void needs(Gate gate, Release since, ManifestField field, String what) {
        Optional<Boolean> on = operator.isOn(gate);
        String why = what + " needs the operator's feature gate " + code(gate.id) + ", which is off";
        if (on.isEmpty()) {
            report(
                    "KubeRay may reject this manifest: " + why + " by default.",
                    false,
                    field.place(),
                    gate.id,
                    List.of());
        } else if (!on.get() && operator.has(since).orElse(true)) {
            report(
                    "KubeRay " + refused + ": " + why + ". Turn it on with `--feature-gates`.",
                    true,
                    field.place(),
                    gate.id,
                    List.of());
        }
    }

    private void report(String message, boolean certain, DocumentValue at, String reason, List<Remedy> remedies) {
        Finding finding = certain
                ? RuleId.OPERATOR_REJECTS.error(at, message)
                : RuleId.OPERATOR_REJECTS.warning(at, message + " " + HOW_TO_SETTLE);
        findings.add(finding.about(subject + "/" + at.key() + "/" + withoutFigures(reason))
                .curedBy(remedies));
    }

    /** Several refusals may point at one key, so the reason is part of a finding's identity. Its figures are not, as they change while the fault stays. */
    private static String withoutFigures(String reason) {
        return Integer.toHexString(reason.replaceAll("-?\\d+", "").hashCode());
    }
}
