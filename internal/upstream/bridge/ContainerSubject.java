package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** What Spark's YARN Client and YarnAllocator ask for, and what Hadoop's calculator makes of it. */
final class ContainerSubject implements Subject {
  private static final String RECORDS = Yarn.PACKAGE + "api.records.";

  private final Release release;
  private final Handle yarnConf = Handle.create(Yarn.PACKAGE + "conf.YarnConfiguration");
  private final Handle defaultMinimum = schedulerLimit("minimum");
  private final Handle defaultMaximum = schedulerLimit("maximum");
  private final Handle defaultNode = Yarn.resource(8192, 8);
  private final Handle security = Handle.create("SecurityManager", Spark.conf());
  private final Endpoint driver = Endpoint.answering(0);
  private final Handle attempt;

  ContainerSubject(Release release) {
    this.release = release;
    Handle app = Handle.statics(RECORDS + "ApplicationId").call("newInstance", 0, 1);
    attempt = Handle.statics(RECORDS + "ApplicationAttemptId").call("newInstance", app, 1);
  }

  @Override
  public Call prepare(JsonNode input) {
    String role = input.path("role").asText("executor");
    Handle conf = settings(input, role);
    Handle calculator = Yarn.calculator(input);
    Handle minimum = Yarn.resource(input, "minimum", defaultMinimum);
    Handle maximum = Yarn.resource(input, "maximum", defaultMaximum);
    Handle increment = Yarn.resource(input, "increment", minimum);
    Handle node = Yarn.resource(input, "node", defaultNode);
    Handle offer = record(Yarn.PACKAGE + "api.protocolrecords.GetNewApplicationResponse");
    offer.call("setMaximumResourceCapability", maximum);
    Spark.forgetDefaultProfile(release);

    return () -> {
      boolean executor = role.equals("executor");
      Handle client = withoutHadoopDefaults(() -> client(conf));
      Handle overhead = client.get(executor ? "executorMemoryOverhead" : "amMemoryOverhead");
      Handle request = executor ? executorRequest(conf) : masterRequest(client, offer);
      String refused = refusal(client, offer, request, maximum);
      if (!refused.isEmpty()) {
        return () -> output(overhead, request, refused, Yarn.resource(0, 0), 0, 0);
      }
      Handle granted = calculator.call("normalize", request, minimum, maximum, increment);
      long waste = Yarn.memory(resources().call("subtract", granted, request));
      long perNode = calculator.call("computeAvailableContainers", node, granted).asLong();
      return () -> output(overhead, request, refused, granted, waste, perNode);
    };
  }

  /** Spark checks both roles at once, so the role not asked about is shrunk to nothing. */
  private static Handle settings(JsonNode input, String role) {
    Handle conf = Spark.conf();
    conf.call("set", "spark.master", "yarn");
    conf.call("set", "spark.submit.deployMode", role.equals("driver") ? "cluster" : "client");
    conf.call("set", "spark.yarn.stagingDir", "file:///unused");
    conf.call("set", "spark.yarn.isPython", Boolean.toString(input.has("pyspark_mb")));

    boolean executor = role.equals("executor");
    String other = executor ? "spark.yarn.am." : "spark.executor.";
    conf.call("set", other + "memory", "0m").call("set", other + "memoryOverhead", "0m");

    String own = role.equals("am") ? "spark.yarn.am." : "spark." + role + ".";
    Spark.configure(conf, own + "memory", input, "memory_mb", "m");
    Spark.configure(conf, own + "memoryOverhead", input, "overhead_mb", "m");
    Spark.configure(conf, own + "cores", input, "cores", "");
    // The client-mode master has no such settings; it is Spark that ignores the driver's.
    String tuned = executor ? own : "spark.driver.";
    Spark.configure(conf, tuned + "memoryOverheadFactor", input, "overhead_factor", "");
    Spark.configure(conf, tuned + "minMemoryOverhead", input, "min_overhead_mb", "m");
    if (executor) {
      boolean offHeap = input.path("offheap_mb").asLong(0) > 0;
      conf.call("set", "spark.memory.offHeap.enabled", Boolean.toString(offHeap));
      Spark.configure(conf, "spark.memory.offHeap.size", input, "offheap_mb", "m");
      Spark.configure(conf, "spark.executor.pyspark.memory", input, "pyspark_mb", "m");
    }
    return conf;
  }

  private Handle client(Handle conf) {
    Handle arguments = Handle.create("deploy.yarn.ClientArguments", (Object) new String[0]);
    return release.isSpark2()
        ? Handle.create("deploy.yarn.Client", arguments, conf)
        : Handle.create("deploy.yarn.Client", arguments, conf, null);
  }

  private Handle executorRequest(Handle conf) {
    Handle allocator =
        Handle.create(
            "deploy.yarn.YarnAllocator",
            "",
            driver,
            yarnConf,
            conf,
            null,
            attempt,
            security,
            Scala.EMPTY_MAP,
            null);
    return release.isSpark2()
        ? allocator.get("resource")
        : allocator.get("rpIdToYarnResource").call("get", 0);
  }

  private static Handle masterRequest(Handle client, Handle offer) {
    Handle submission = record(RECORDS + "ApplicationSubmissionContext");
    Handle app =
        Handle.create(Yarn.PACKAGE + "client.api.YarnClientApplication", offer, submission);
    Handle launch = record(RECORDS + "ContainerLaunchContext");
    return client.call("createApplicationSubmissionContext", app, launch).call("getResource");
  }

  private static String refusal(Handle client, Handle offer, Handle request, Handle maximum) {
    try {
      Refusal.possibleIn(() -> client.call("verifyClusterResources", offer));
    } catch (Refusal tooLarge) {
      return "memory_above_maximum";
    }
    // The ResourceManager makes this check, but Spark does not ship it.
    return resources().call("fitsIn", request, maximum).asBoolean() ? "" : "vcores_above_maximum";
  }

  private static JsonNode output(
      Handle overhead, Handle request, String refused, Handle granted, long waste, long perNode) {
    ObjectNode output = Json.object().put("overhead_mb", overhead.asLong());
    output.set("request", Yarn.toJson(request));
    output.put("refused", refused).set("granted", Yarn.toJson(granted));
    return output.put("waste_mb", waste).put("per_node", perNode);
  }

  /** Each Client would parse Hadoop's default XML files, though its sizes read nothing in them. */
  private static Handle withoutHadoopDefaults(Supplier<Handle> action) {
    Handle files = Handle.statics("org.apache.hadoop.conf.Configuration").get("defaultResources");
    Object saved = files.as(CopyOnWriteArrayList.class).clone();
    files.call("clear");
    try {
      return action.get();
    } finally {
      files.call("addAllAbsent", saved);
    }
  }

  private Handle schedulerLimit(String which) {
    String key = "yarn.scheduler." + which + "-allocation-";
    return Yarn.resource(
        Integer.parseInt(yarnConf.call("get", key + "mb").asText()),
        Integer.parseInt(yarnConf.call("get", key + "vcores").asText()));
  }

  private static Handle resources() {
    return Handle.statics(Yarn.PACKAGE + "util.resource.Resources");
  }

  private static Handle record(String className) {
    Class<?> type = Members.of(className).type;
    return Handle.statics(Yarn.PACKAGE + "util.Records").call("newRecord", type);
  }
}
