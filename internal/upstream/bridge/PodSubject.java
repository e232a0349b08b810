package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Map;
import java.util.regex.Pattern;

/** The resources that Spark's Kubernetes feature steps give a driver or an executor pod. */
final class PodSubject implements Subject {
  private static final String K8S = "deploy.k8s.";
  private static final BigDecimal MIB = BigDecimal.valueOf(1 << 20);

  /** The subject ignores other keys, and Spark would upload the files that some of them name. */
  private static final Pattern SIZING_KEY =
      Pattern.compile(
          "spark\\.((driver|executor)\\.(memory|memoryOverhead|memoryOverheadFactor"
              + "|minMemoryOverhead|cores)"
              + "|yarn\\.(driver|executor)\\.memoryOverhead"
              + "|kubernetes\\.(driver|executor)\\.(request|limit)\\.cores"
              + "|kubernetes\\.memoryOverheadFactor"
              + "|memory\\.offHeap\\.(enabled|size)"
              + "|executor\\.pyspark\\.memory)");

  private final Release release;
  private final Handle security = Handle.create("SecurityManager", Spark.conf());

  PodSubject(Release release) {
    this.release = release;
  }

  @Override
  public Call prepare(JsonNode input) {
    Handle conf = settings(Json.required(input, "conf"));
    Handle program = program(input.path("language").asText("jvm"));
    boolean driver = input.path("role").asText("executor").equals("driver");
    Spark.forgetDefaultProfile(release);
    return () -> {
      Handle pod = Refusal.possibleIn(() -> pod(conf, program, driver));
      return () -> sizes(pod.call("container").call("getResources"));
    };
  }

  private static Handle settings(JsonNode given) {
    Handle conf = Spark.conf();
    conf.call("set", "spark.master", "k8s://unused");
    conf.call("set", "spark.submit.deployMode", "cluster");
    conf.call("set", "spark.kubernetes.container.image", "unused");
    for (String key : (Iterable<String>) given::fieldNames) {
      if (SIZING_KEY.matcher(key).matches()) {
        conf.call("set", key, Json.text(given, key));
      }
    }
    return conf;
  }

  private static Handle program(String language) {
    switch (language) {
      case "python":
        return Handle.create(K8S + "submit.PythonMainAppResource", "local:///main.py");
      case "r":
        return Handle.create(K8S + "submit.RMainAppResource", "local:///main.R");
      default:
        return Handle.create(K8S + "submit.JavaMainAppResource", Scala.NONE);
    }
  }

  private Handle pod(Handle conf, Handle program, boolean driver) {
    Handle confs = Handle.module(K8S + "KubernetesConf");
    Handle empty = Handle.module(K8S + "SparkPod").call("initialPod");
    Handle driverConf =
        confs.call("createDriverConf", conf, "app", program, "Main", new String[0], Scala.NONE);
    Handle basic = Handle.create(K8S + "features.BasicDriverFeatureStep", driverConf);
    Handle driverPod = basic.call("configurePod", empty);
    if (driver) {
      return driverPod;
    }
    // The driver starts with these properties, which carry the language and its overhead factor.
    Handle command = Handle.create(K8S + "features.DriverCommandFeatureStep", driverConf);
    for (Handle step : new Handle[] {basic, command}) {
      for (Handle property : step.call("getAdditionalPodSystemProperties").elements()) {
        conf.call("set", property.call("_1"), property.call("_2"));
      }
    }
    Handle profile =
        Handle.module("resource.ResourceProfile").call("getOrCreateDefaultProfile", conf);
    Handle executorConf = confs.call("createExecutorConf", conf, "1", "app", Scala.NONE);
    return Handle.create(K8S + "features.BasicExecutorFeatureStep", executorConf, security, profile)
        .call("configurePod", empty);
  }

  private static JsonNode sizes(Handle resources) {
    Map<?, ?> requests = resources.call("getRequests").as(Map.class);
    Object limit = resources.call("getLimits").as(Map.class).get("cpu");
    return Json.object()
        .put("memory_mb", amount(requests.get("memory")).divide(MIB).longValueExact())
        .put("cpu_request_millis", millis(requests.get("cpu")))
        .put("cpu_limit_millis", limit == null ? 0 : millis(limit));
  }

  private static long millis(Object quantity) {
    return amount(quantity).movePointRight(3).longValueExact();
  }

  private static BigDecimal amount(Object quantity) {
    return Handle.statics("io.fabric8.kubernetes.api.model.Quantity")
        .call("getAmountInBytes", quantity)
        .as(BigDecimal.class);
  }
}
