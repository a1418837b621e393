package dev.berth.app.console;

import org.junit.jupiter.api.Test;

class DomainsTest extends ConsoleRobot {
    @Test
    void eachDomainIsShownWithWhatHoldsIt() {
        start(cli.file("racks.yaml", """
                cluster:
                  ray_version: 2.57.0
                  nodes:
                    - {id: a, resources: {GPU: 4}, available: {GPU: 3}, labels: {ray.io/gpu-domain: r1}}
                    - {id: b, resources: {GPU: 4}, labels: {ray.io/gpu-domain: r2}}
                    - {id: c, resources: {GPU: 4}, labels: {ray.io/gpu-domain: r2}}
                workloads:
                  - {name: w, kind: placement_group, bundles: [{GPU: 4}, {GPU: 2}], topology_strategy: {ray.io/gpu-domain: STRICT_PACK}}
                """));
        sees("#summary", "1 placed");
        act(Hand.MOUSE, "View", "Domains");
        sees("#domains", "r1", "3 of 4 GPU free", "r2", "2 of 8 GPU free · w");
    }
}
