package dev.berth.engine.planner;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.provider.Instance;
import dev.berth.engine.provider.NodeProvider;
import dev.berth.engine.provider.PendingReason;
import java.util.List;
import java.util.stream.IntStream;

/** A node provider that starts replicas until a number of hosts has been launched. */
public record QuotaProvider(int hosts) implements NodeProvider {
    public static final PendingReason USED_UP = new PendingReason(PendingReason.Kind.QUOTA, "the quota is used up");

    @Override
    public List<Answer> request(NodeType type, int replicas, List<Instance> existing) {
        long used = existing.stream()
                .filter(instance -> instance.launched() && instance.state() != Instance.State.PENDING)
                .count();
        return IntStream.rangeClosed(1, replicas)
                .<Answer>mapToObj(replica -> used + (long) replica * type.hostsPerReplica() <= hosts
                        ? new Answer.Starts()
                        : new Answer.StaysPending(USED_UP))
                .toList();
    }
}
