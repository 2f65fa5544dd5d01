package dev.scrapelake.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.scrapelake.testing.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The resources in {@code k8s/}, as far as they can be tried with no image and no operator. */
class KubernetesSystemCase {
  private static final Path K8S = Programs.PROJECT.resolve("k8s");

  @TempDir static Path folder;
  private static ApiServer api;

  @BeforeAll
  static void startApiServer() throws Exception {
    String definitions = Programs.setting("OPERATOR_CRDS");
    api = new ApiServer(folder.resolve("api"));
    api.define(Path.of(definitions));
    api.kubectl("create", "namespace", "scrapelake").succeed();
    api.kubectl("label", "namespace", "scrapelake", "pod-security.kubernetes.io/warn=restricted")
        .succeed();
    // A dry run stores nothing, but a pod's service account must exist.
    api.kubectl("apply", "-n", "scrapelake", "-f", K8S.resolve("base/rbac.yaml")).succeed();
  }

  @AfterAll
  static void stopApiServer() {
    if (api != null) {
      api.close();
    }
  }

  static List<Path> overlays() throws IOException {
    try (Stream<Path> overlays = Files.list(K8S.resolve("overlays"))) {
      return overlays.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("overlays")
  void anOverlayIsAcceptedAndItsPodsPassTheRestrictedStandard(Path overlay) throws IOException {
    JsonNode resources = resources(overlay);
    JsonNode spec = only(resources, "FlinkDeployment").get("spec");
    assertThat(spec.at("/job/upgradeMode").asText()).isEqualTo("savepoint");
    assertThat(settings(spec))
        .containsEntry("high-availability.type", "kubernetes")
        .containsKeys("high-availability.storageDir", "execution.checkpointing.savepoint-dir");
    assertThat(spec.at("/podTemplate/spec/volumes/0/configMap/name"))
        .isEqualTo(only(resources, "ConfigMap").at("/metadata/name"));

    // The operator would put these two into the template.
    ObjectNode pod = spec.get("podTemplate").deepCopy();
    pod.put("apiVersion", "v1").put("kind", "Pod").withObject("/metadata").put("name", "flink");
    pod.withObject("/spec").set("serviceAccountName", spec.get("serviceAccount"));
    pod.withObject("/spec/containers/0").set("image", spec.get("image"));
    assertThat(
            api.accept("create", "-n", "scrapelake", "-f", write(pod))
                .at("/spec/securityContext/runAsUser")
                .asInt())
        .isEqualTo(9999);
  }

  @Test
  void aFieldThatTheOperatorLacksIsRefused() throws IOException {
    ObjectNode deployment =
        only(resources(K8S.resolve("overlays/aws")), "FlinkDeployment").deepCopy();
    deployment.withObject("/spec/job").put("paralellism", 2);
    Child kubectl = api.kubectl("create", "--dry-run=server", "-f", write(deployment));
    assertThat(kubectl.status()).isEqualTo(1);
    assertThat(kubectl.err()).contains("unknown field \"spec.job.paralellism\"");
  }

  @Test
  void theSavepointRequestIsAcceptedAndKeepsItsSavepoint() throws IOException {
    JsonNode snapshot =
        api.accept("create", "-n", "scrapelake", "-f", K8S.resolve("savepoint.yaml"));
    assertThat(snapshot.at("/spec/savepoint/disposeOnDelete").asBoolean(true)).isFalse();
  }

  @Test
  void theJobMayStartPodsButNotReadSecrets() {
    String job = "--as=system:serviceaccount:scrapelake:scrapelake";
    assertThat(api.kubectl("auth", "can-i", "create", "pods", "-n", "scrapelake", job).status())
        .isZero();
    assertThat(api.kubectl("auth", "can-i", "get", "secrets", "-n", "scrapelake", job).status())
        .isEqualTo(1);
  }

  @Test
  void theDeploymentsArgumentsIngestInApplicationModeAndTheScheduleCompacts() throws Exception {
    JsonNode resources = resources(K8S.resolve("overlays/minio"));
    JsonNode spec = only(resources, "FlinkDeployment").get("spec");
    Path root = folder.resolve("pod");
    mount(
        root,
        spec.at("/podTemplate/spec/containers/0/volumeMounts/0"),
        "schema.avsc",
        only(resources, "ConfigMap").at("/data/schema.avsc").asText());
    mount(
        root,
        spec.at("/podTemplate/spec/containers/0/volumeMounts/1"),
        "client.properties",
        "security.protocol=PLAINTEXT\n");
    KafkaBroker kafka = KafkaBroker.shared();
    String topic = kafka.newTopic(3);
    Feed feed = new Feed();

    try (var minio = new Minio(folder.resolve("minio"));
        var prometheus = new Prometheus(folder.resolve("prometheus"))) {
      minio.client().createBucket(request -> request.bucket("lake"));
      Lake lake = Lake.inMinio(minio, "lake", folder.resolve("copy"));
      Map<String, String> here =
          Map.of(
              "kafka:9092/prices", kafka.address() + "/" + topic,
              "http://minio:9000", minio.endpoint(),
              "/etc/scrapelake", root + "/etc/scrapelake");
      Map<String, String> settings = settingsOutsideKubernetes(spec);
      prometheus.receiveFrom(settings);

      try (var cluster = new FlinkCluster(folder.resolve("flink"), minio, settings)) {
        cluster.startTaskManager();
        String job =
            cluster.startApplication(
                spec.at("/job/entryClass").asText(), arguments(spec.at("/job/args"), here));
        try (var load = new KafkaLoad(feed, topic)) {
          cluster.awaitRecords(job, lake, 1);
          cluster.await(
              "the alerts see the feed's faults",
              () -> prometheus.value("count(ALERTS{code!=''} or ALERTS{field='seller'})") == 2);
        }
        cluster.awaitRecords(job, lake, feed.records());
        assertMetrics(cluster, prometheus, feed);
        assertThat(cluster.failures(job)).isEmpty();
        assertThat(cluster.stop(job)).startsWith("s3://lake/flink/savepoints/");
      }
      feed.assertHeldOnceBy(lake.local());

      JsonNode compaction =
          only(resources, "CronJob").at("/spec/jobTemplate/spec/template/spec/containers/0/args");
      lake.launch(arguments(compaction, here).toArray()).succeed();
      assertThat(lake.dataFiles()).hasSize(Feed.DAYS);
      feed.assertHeldOnceBy(lake.local());
    }
  }

  private static void assertMetrics(FlinkCluster cluster, Prometheus prometheus, Feed feed)
      throws IOException {
    String prefix = "flink_taskmanager_job_task_operator_scrapelake_";
    cluster.await(
        "Prometheus has the last commit",
        () -> prometheus.value("sum(" + prefix + "read)") >= feed.records());
    Map.of(
            "read", feed.records(),
            "written", feed.records() - feed.rejects(),
            "rejected", feed.rejects(),
            "code_rejectedByCode", feed.rejects(),
            "rescued", feed.withSeller(),
            "field_rescuedByField{field='seller'}", feed.withSeller())
        .forEach(
            (name, count) ->
                cluster.await(
                    name + " is " + count,
                    () -> prometheus.value("sum(" + prefix + name + ")") == count));
    for (String name : Prometheus.metricsInRules()) {
      assertThat(prometheus.value("count(" + name + ")")).as(name).isPositive();
    }
    assertThat(prometheus.rules().findValuesAsText("health")).containsOnly("ok");
  }

  /** What the operator would make of the spec, less the leader election, which needs a cluster. */
  private static Map<String, String> settingsOutsideKubernetes(JsonNode spec) {
    Map<String, String> settings = settings(spec);
    settings.remove("high-availability.type");
    settings.put("parallelism.default", spec.at("/job/parallelism").asText());
    settings.put("jobmanager.memory.process.size", spec.at("/jobManager/resource/memory").asText());
    settings.put(
        "taskmanager.memory.process.size", spec.at("/taskManager/resource/memory").asText());
    settings.put("env.java.opts.all", FlinkCluster.shippedSettings().get("env.java.opts.all"));
    // The operator keeps a finished job's cluster up, to read the savepoint's path from it.
    settings.put("execution.shutdown-on-application-finish", "false");
    return settings;
  }

  private static Map<String, String> settings(JsonNode spec) {
    Map<String, String> settings = new HashMap<>();
    spec.get("flinkConfiguration")
        .properties()
        .forEach(setting -> settings.put(setting.getKey(), setting.getValue().asText()));
    return settings;
  }

  /** A container's arguments, with each address in the cluster exchanged for the test's own. */
  private static List<String> arguments(JsonNode given, Map<String, String> here) {
    List<String> arguments = new ArrayList<>();
    given.forEach(argument -> arguments.add(argument.asText()));
    here.forEach(
        (there, local) -> arguments.replaceAll(argument -> argument.replace(there, local)));
    assertThat(arguments)
        .filteredOn(argument -> argument.matches(".*(kafka|http|https)://.*"))
        .allMatch(argument -> argument.contains("://127.0.0.1:"));
    return arguments;
  }

  private static void mount(Path root, JsonNode volumeMount, String file, String content)
      throws IOException {
    Path mount = Files.createDirectories(Path.of(root + volumeMount.get("mountPath").asText()));
    Files.writeString(mount.resolve(file), content);
  }

  private static JsonNode resources(Path overlay) throws IOException {
    return api.accept("apply", "-k", overlay).get("items");
  }

  private static JsonNode only(JsonNode resources, String kind) {
    List<JsonNode> found =
        resources
            .valueStream()
            .filter(resource -> resource.get("kind").asText().equals(kind))
            .toList();
    assertThat(found).as(kind).hasSize(1);
    return found.get(0);
  }

  private static Path write(JsonNode resource) throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, "resource", ".json"), resource.toString());
  }
}
