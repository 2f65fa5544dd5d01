package dev.scrapelake.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.scrapelake.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A real Prometheus with the rules in {@code k8s/alerts.yaml}. Flink's scrape endpoint cannot be
 * kept to loopback, so its sibling reporter pushes the same text to a relay, which Prometheus
 * scrapes.
 */
final class Prometheus implements AutoCloseable {
  private static final Path RULES = Programs.PROJECT.resolve("k8s/alerts.yaml");

  private final int port = Ports.free();
  private final Map<String, String> pushedByProcess = new ConcurrentHashMap<>();
  private final HttpServer relay;
  private final Child server;

  Prometheus(Path folder) throws IOException {
    relay = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    relay.createContext("/metrics", this::relay);
    relay.start();
    Path config =
        Files.writeString(
            Files.createDirectories(folder).resolve("prometheus.yaml"),
            """
            global: {scrape_interval: 1s, evaluation_interval: 1s}
            rule_files: ['%s']
            scrape_configs: [{job_name: flink, static_configs: [{targets: ['%s']}]}]
            """
                .formatted(RULES, relayAddress()));
    server =
        new Child(
            "prometheus",
            Map.of(),
            List.of(
                Programs.server("prometheus"),
                "--config.file=" + config,
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=127.0.0.1:" + port));
    server.await("Prometheus has loaded the rules", () -> !rules().isEmpty());
  }

  static List<String> metricsInRules() throws IOException {
    return Pattern.compile("flink_\\w+")
        .matcher(Files.readString(RULES))
        .results()
        .map(MatchResult::group)
        .distinct()
        .toList();
  }

  /** Points the reporter in a cluster's settings at this server. */
  void receiveFrom(Map<String, String> settings) {
    String reporter = "metrics.reporter.prometheus.";
    settings.compute(
        reporter + "factory.class",
        (key, factory) -> factory.replace("ReporterFactory", "PushGatewayReporterFactory"));
    settings.remove(reporter + "port");
    settings.put(reporter + "hostUrl", "http://" + relayAddress());
    settings.put(reporter + "interval", "1 s");
  }

  /** The value of a query with one result. */
  double value(String query) throws IOException {
    return Http.get(port, "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
        .at("/data/result/0/value/1")
        .asDouble(Double.NaN);
  }

  /** Each rule with its {@code name}, {@code health} and {@code state}. */
  JsonNode rules() throws IOException {
    return Http.get(port, "/api/v1/rules").at("/data/groups/0/rules");
  }

  @Override
  public void close() {
    server.kill();
    relay.stop(0);
  }

  private String relayAddress() {
    return "127.0.0.1:" + relay.getAddress().getPort();
  }

  private void relay(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (exchange.getRequestMethod().equals("GET")) {
        // Comments declare a metric's type, which two processes would do twice.
        String samples =
            pushedByProcess.values().stream()
                .flatMap(String::lines)
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.joining("\n", "", "\n"));
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write(samples.getBytes(UTF_8));
      } else {
        pushedByProcess.put(
            exchange.getRequestURI().getPath(),
            new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        exchange.sendResponseHeaders(202, -1);
      }
    }
  }
}
