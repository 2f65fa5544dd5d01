package dev.scrapelake.system;

import com.fasterxml.jackson.databind.JsonNode;
import dev.scrapelake.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A real kube-apiserver on etcd. It has no nodes and no controllers, so it checks resources and
 * runs none.
 */
final class ApiServer implements AutoCloseable {
  private final Path folder;
  private final int port = Ports.free();
  private final String token = UUID.randomUUID().toString();
  private final Child etcd;
  private final Child server;

  ApiServer(Path folder) throws IOException, GeneralSecurityException {
    this.folder = Files.createDirectories(folder);
    String clients = "http://127.0.0.1:" + Ports.free();
    String peers = "http://127.0.0.1:" + Ports.free();
    etcd =
        new Child(
            "etcd",
            Map.of(),
            List.of(
                Programs.server("etcd"),
                "--data-dir=" + folder.resolve("etcd"),
                "--listen-client-urls=" + clients,
                "--advertise-client-urls=" + clients,
                "--listen-peer-urls=" + peers,
                "--initial-advertise-peer-urls=" + peers,
                "--initial-cluster=default=" + peers));
    Path key = Files.writeString(folder.resolve("accounts.key"), newPrivateKey());
    Path tokens =
        Files.writeString(folder.resolve("tokens.csv"), token + ",admin,admin,system:masters\n");
    server =
        new Child(
            "kube-apiserver",
            Map.of(),
            List.of(
                Programs.server("kube-apiserver"),
                "--etcd-servers=" + clients,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--endpoint-reconciler-type=none",
                "--cert-dir=" + folder,
                "--token-auth-file=" + tokens,
                "--authorization-mode=RBAC",
                "--service-cluster-ip-range=10.0.0.0/24",
                "--service-account-issuer=https://127.0.0.1",
                "--service-account-key-file=" + key,
                "--service-account-signing-key-file=" + key));
    server.await("the API server is ready", () -> kubectl("get", "--raw=/readyz").status() == 0);
  }

  /** Installs a folder of custom resource definitions. */
  void define(Path definitions) {
    kubectl("create", "--warnings-as-errors=false", "-f", definitions).succeed();
    // kubectl fails, and does not wait, while a definition has no status yet.
    server.await(
        "the definitions are served",
        () -> kubectl("wait", "--for=condition=Established", "crd", "--all").status() == 0);
  }

  /** Starts {@code kubectl}, which knows of no cluster but this one. */
  Child kubectl(Object... arguments) {
    List<Object> command =
        new ArrayList<>(
            List.of(
                Programs.server("kubectl"),
                "--server=https://127.0.0.1:" + port,
                "--certificate-authority=" + folder.resolve("apiserver.crt"),
                "--token=" + token,
                "--warnings-as-errors"));
    command.addAll(List.of(arguments));
    return new Child("kubectl", Map.of("HOME", folder.toString()), command);
  }

  /** What the server would store for this {@code kubectl} command. A warning is a failure. */
  JsonNode accept(Object... arguments) throws IOException {
    List<Object> all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of("--dry-run=server", "--validate=strict", "--output=json"));
    return Http.JSON.readTree(kubectl(all.toArray()).succeed());
  }

  @Override
  public void close() {
    server.kill();
    etcd.kill();
  }

  private static String newPrivateKey() throws GeneralSecurityException {
    byte[] key = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    return "-----BEGIN PRIVATE KEY-----\n"
        + Base64.getMimeEncoder().encodeToString(key)
        + "\n-----END PRIVATE KEY-----\n";
  }
}
