package dev.scrapelake.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Ports on 127.0.0.1 for servers that must know theirs before they start, or keep it over a
 * restart.
 */
public final class Ports {
  // Below the range that the system gives to outgoing connections, one of which could otherwise
  // take
  // the port while its server is down. The process id keeps builds on one machine apart.
  private static final AtomicInteger next =
      new AtomicInteger(10_000 + (int) (ProcessHandle.current().pid() % 200) * 100);

  private Ports() {}

  /** A port that is free now, and that this JVM has not handed out before. */
  public static int free() {
    while (true) {
      try (var socket =
          new ServerSocket(next.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        // Another program has it: try the next.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
