package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.List;

/** Spark 2.4's Mesos backend taking a request for executors, and then an ample offer. */
final class BackendSubject implements Subject {
  private static final String MESOS = "scheduler.cluster.mesos.";

  private final Handle pristine;
  private final List<Object> ampleOffer;

  /** The backend's constructor wants a running cluster, so its fields are filled by hand. */
  BackendSubject(Release release) {
    Handle conf = Spark.conf();
    Handle context =
        Handle.allocate("SparkContext").set("_conf", conf).set("_executorMemory", 1024);
    pristine =
        Handle.allocate(MESOS + "MesosCoarseGrainedSchedulerBackend")
            .set("sc", context)
            .set("conf", conf)
            .set("defaultAskTimeout", Handle.module("util.RpcUtils").call("askRpcTimeout", conf))
            .set("executorCoresOption", Scala.NONE)
            .set("executorLimitOption", Scala.NONE)
            .set("maxCores", Integer.MAX_VALUE)
            .set("MAX_SLAVE_FAILURES", Integer.MAX_VALUE);
    Handle.statics(MESOS + "MesosSchedulerUtils$class").call("$init$", pristine);
    ampleOffer = Arrays.asList(resource("cpus", 8), resource("mem", 65536));
  }

  @Override
  public Call prepare(JsonNode input) {
    int total = Json.integer(input, "total");
    int existing = Json.integer(input, "existing");
    Handle agent = Handle.create(MESOS + "Slave", "busy");
    Scala.claimSize(agent.get("taskIDs"), existing);
    Handle agents = map();
    agents.call("put", "busy", agent);
    Handle backend =
        pristine
            .copy()
            .set("slaves", agents)
            .set("executorDataMap", Scala.claimSize(map(), existing))
            .set(
                "executorsPendingToRemove",
                Scala.claimSize(map(), Json.integer(input, "pending_removal")));
    return () -> {
      Refusal.possibleIn(() -> backend.call("requestTotalExecutors", total, 0, Scala.EMPTY_MAP));
      boolean canLaunch = backend.call("canLaunchTask", "idle", "idle", ampleOffer).asBoolean();
      return () ->
          Json.object()
              .put("pending", backend.get("numPendingExecutors").asInt())
              .put("executor_limit", backend.call("executorLimit").asInt())
              .put("can_launch", canLaunch);
    };
  }

  private Object resource(String name, double amount) {
    return pristine.call("createResource", name, amount).as(Object.class);
  }

  private static Handle map() {
    return Handle.create("scala.collection.mutable.HashMap");
  }
}
