package dev.scrapelake.system;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;

/** The JSON interfaces of the servers that the suite started. */
final class Http {
  static final ObjectMapper JSON = new ObjectMapper();

  private Http() {}

  static JsonNode get(int port, String path) throws IOException {
    var connection =
        URI.create("http://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
    connection.setReadTimeout(60_000);
    try (InputStream body = connection.getInputStream()) {
      return JSON.readTree(body);
    }
  }
}
