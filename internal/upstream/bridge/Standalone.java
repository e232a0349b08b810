package bridge;

import com.codahale.metrics.MetricFilter;
import com.codahale.metrics.MetricRegistry;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;

/** Builds the standalone Master and the descriptions that it is sent. */
final class Standalone {
  private static final Handle COMMAND =
      Handle.create(
          "deploy.Command",
          "Main",
          Scala.EMPTY_SEQ,
          Scala.EMPTY_MAP,
          Scala.EMPTY_SEQ,
          Scala.EMPTY_SEQ,
          Scala.EMPTY_SEQ);

  private final Release release;
  private final SparkConf conf = Spark.conf().as(SparkConf.class);

  /** Never used, only copied: the constructor reads Hadoop's and the metrics' configuration. */
  private final Handle pristine;

  Standalone(Release release) {
    this.release = release;
    OfflineRpcEnv env = rpcEnv(message -> {});
    Handle security = Handle.create("SecurityManager", conf);
    pristine = Handle.create("deploy.master.Master", env, env.address(), 0, security, conf);
    pristine.set("persistenceEngine", Handle.create("deploy.master.BlackHolePersistenceEngine"));
  }

  /** Returns a new Master on standby. What it sends to itself goes to the inbox. */
  Handle master(JsonNode input, Consumer<Handle> inbox) {
    Handle master = pristine.copy().set("rpcEnv", rpcEnv(inbox));
    if (input.has("spread_out")) {
      master.set("spreadOutApps", input.get("spread_out").booleanValue());
    }
    if (input.has("max_executor_retries")) {
      String field = release.isSpark2() ? "MAX_EXECUTOR_RETRIES" : "maxExecutorRetries";
      master.set(field, Json.integer(input, "max_executor_retries"));
    }
    // The copies share one metrics system, which holds on to every app.
    Handle metrics = master.get("applicationMetricsSystem");
    metrics.get("sources").call("clear");
    metrics.get("registry").as(MetricRegistry.class).removeMatching(MetricFilter.ALL);
    return master;
  }

  Handle appDescription(String name, JsonNode app, String maxCoresKey) {
    String type = "deploy.ApplicationDescription";
    Handle maxCores = Scala.option(Json.optionalInteger(app, maxCoresKey));
    Handle limit = Scala.option(Json.optionalInteger(app, "executor_limit"));
    Integer cores = Json.optionalInteger(app, "cores_per_executor");
    int memory = Json.integer(app, "memory_per_executor_mb");
    Handle none = Scala.NONE;
    if (release.isSpark2()) {
      return Handle.create(
          type, name, maxCores, memory, COMMAND, "", none, none, Scala.option(cores), limit, "");
    }
    Handle profile = profile(cores, memory);
    return Handle.create(type, name, maxCores, COMMAND, "", profile, none, none, limit, "");
  }

  Handle driverDescription(int cores, int memory, boolean supervise) {
    return Handle.create("deploy.DriverDescription", "", memory, cores, supervise, COMMAND);
  }

  private static Handle profile(Integer cores, int memory) {
    Handle requests = request(Scala.EMPTY_MAP, "memory", memory);
    if (cores != null) {
      requests = request(requests, "cores", cores);
    }
    Handle profile = Handle.create("resource.ResourceProfile", requests, Scala.EMPTY_MAP);
    profile.call("setToDefaultProfile");
    return profile;
  }

  private static Handle request(Handle requests, String resource, int amount) {
    Handle request = Handle.create("resource.ExecutorResourceRequest", resource, amount, "", "");
    return requests.call("updated", resource, request);
  }

  private OfflineRpcEnv rpcEnv(Consumer<Handle> inbox) {
    return new OfflineRpcEnv(conf, Endpoint.receiving("master", 1, inbox));
  }
}
