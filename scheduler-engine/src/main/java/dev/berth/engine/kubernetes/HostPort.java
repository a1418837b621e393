package dev.berth.engine.kubernetes;

/** A port that a pod takes on its machine. The address is empty for all of the machine's addresses. */
public record HostPort(int port, String protocol, String address) {
    public boolean conflictsWith(HostPort other) {
        return port == other.port
                && protocol.equals(other.protocol)
                && (address.isEmpty() || other.address.isEmpty() || address.equals(other.address));
    }
}
