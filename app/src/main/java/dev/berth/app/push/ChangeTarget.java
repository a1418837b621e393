package dev.berth.app.push;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.ClusterClients;
import dev.berth.app.live.Json;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a change is made to. The names of the types and of their components are the journal's, in format version 1. */
@JsonInclude(JsonInclude.Include.NON_NULL)
sealed interface ChangeTarget {
    /** In the order in which they are applied: Kubernetes first, so that the rest can launch by it. */
    List<Class<?>> APPLY_ORDER = List.of(WorkerGroup.class, ServeDeployment.class, ResourceRequest.class, PlacementGroup.class, SliceReservation.class, Job.class);

    ChangeApplier applier(ClusterClients peers, Duration wait);

    /** What Kubernetes holds outlasts a run of the cluster; what Ray holds ends with it. */
    default boolean survivesRayRestart() {
        return this instanceof WorkerGroup || (this instanceof ServeDeployment serve && serve.rayservice() != null);
    }

    /** A worker group of the RayCluster that has this uid. */
    record WorkerGroup(String name, String uid) implements ChangeTarget {
        @Override
        public ChangeApplier applier(ClusterClients peers, Duration wait) {
            return new WorkerGroupApplier(peers, this);
        }
    }

    /** A deployment; {@code fromCode} has the keys that its config left to the code, with their effective values. */
    record ServeDeployment(
            String application,
            String name,
            @JsonProperty("new_entry") boolean newEntry,
            @JsonProperty("from_code") ObjectNode fromCode,
            @Nullable String rayservice,
            @JsonProperty("rayservice_uid") @Nullable String rayserviceUid)
            implements ChangeTarget {
        public ServeDeployment {
            // An entry of version 1 may lack it.
            fromCode = requireNonNullElse(fromCode, Json.object());
        }

        @Override
        public ChangeApplier applier(ClusterClients peers, Duration wait) {
            return new ServeApplier(peers, this);
        }
    }

    record ResourceRequest() implements ChangeTarget {
        @Override
        public ChangeApplier applier(ClusterClients peers, Duration wait) {
            return new ResourceRequestApplier(new RayApiJob(peers.dashboard()));
        }
    }

    /** A group. The job that makes it is journaled before it is sent; Berth 0.1 kept neither that nor the ids. */
    record PlacementGroup(
            String name, @Nullable String job, @Nullable List<String> ids) implements ChangeTarget {
        @Override
        public ChangeApplier applier(ClusterClients peers, Duration wait) {
            return new PlacementGroupApplier(peers.dashboard(), wait, this, null);
        }
    }

    /** The group of the workers, and {@code heads}: one more for each slice. */
    record SliceReservation(
            String name, @Nullable String job, @Nullable List<String> ids, JsonNode heads) implements ChangeTarget {
        @Override
        public ChangeApplier applier(ClusterClients peers, Duration wait) {
            return new PlacementGroupApplier(peers.dashboard(), wait, new PlacementGroup(name, job, ids), heads);
        }
    }

    /**
     * A job, named by its submission id.
     *
     * @param request what is submitted, which the journal leaves out
     * @param started Ray's {@code start_time}, which tells it from a later job that was given the same id
     */
    record Job(
            String name,
            @Nullable JsonNode request,
            @Nullable Long started) implements ChangeTarget {
        @Override
        public ChangeApplier applier(ClusterClients peers, Duration wait) {
            return new JobApplier(peers.dashboard(), this);
        }
    }
}
