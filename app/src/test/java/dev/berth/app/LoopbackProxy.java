package dev.berth.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP proxy on loopback that tunnels every CONNECT to one loopback port, whichever host is asked for. */
final class LoopbackProxy implements AutoCloseable {
    /** The request line and headers of each CONNECT. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());

    private interface Transfer {
        void run() throws IOException;
    }

    LoopbackProxy(int targetPort) throws IOException {
        inBackground(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                inBackground(() -> tunnel(client, targetPort));
            }
        });
    }

    String address() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    private void tunnel(Socket client, int targetPort) throws IOException {
        try (client;
                Socket target = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
            // The client sends nothing more until it is answered, so the reader buffers no tunnelled byte.
            BufferedReader head = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
            requests.add(head.lines().takeWhile(line -> !line.isEmpty()).collect(joining("\n")));
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
            inBackground(() -> target.getInputStream().transferTo(client.getOutputStream()));
            client.getInputStream().transferTo(target.getOutputStream());
        }
    }

    private static void inBackground(Transfer transfer) {
        Thread thread = new Thread(() -> {
            try {
                transfer.run();
            } catch (IOException closed) {
                // The other side has hung up, or the test has ended.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
