package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;

/** One run of Master.startExecutorsOnWorkers, for one app. */
final class AssignSubject implements Subject {
  /** Ids of equal length, so that their text order is the order of the input. */
  private static final int FIRST_WORKER_ID = 1_000_000_000;

  private final Release release;
  private final Standalone standalone;
  private final Endpoint driver = Endpoint.receiving("driver", 1, message -> {});

  AssignSubject(Release release) {
    this.release = release;
    this.standalone = new Standalone(release);
  }

  @Override
  public Call prepare(JsonNode input) {
    JsonNode wanted = Json.required(input, "app");
    Handle master = standalone.master(input, message -> {});
    Handle app =
        Handle.create(
            "deploy.master.ApplicationInfo",
            0,
            "app",
            standalone.appDescription("app", wanted, "cores_left"),
            new Date(0),
            driver,
            master.get("defaultCores"));
    master.get("waitingApps").call("$plus$eq", app);

    Endpoint endpoint = claimExecutors(app, wanted.path("executors").asInt(0));
    List<Handle> workers = new ArrayList<>();
    for (JsonNode worker : Json.required(input, "workers")) {
      workers.add(worker(Integer.toString(FIRST_WORKER_ID + workers.size()), worker, endpoint));
    }
    Handle registered = master.get("workers");
    workers.forEach(worker -> registered.call("add", worker));
    Scala.pinOrder(registered, workers);

    return () -> {
      master.call("startExecutorsOnWorkers");
      return () -> shares(workers);
    };
  }

  /**
   * Makes the app seem to have executors already, and returns the workers' endpoint. The Master
   * decides everything before its first launch, and there the claim ends: a hash table that
   * believed it would double in size with each executor.
   */
  private Endpoint claimExecutors(Handle app, int count) {
    Handle executors =
        release.isSpark2() ? app.get("executors") : app.call("getOrUpdateExecutorsForRPId", 0);
    Scala.claimSize(executors, count);
    int[] launched = {0};
    return Endpoint.receiving("worker", 1, launch -> Scala.claimSize(executors, ++launched[0]));
  }

  private Handle worker(String id, JsonNode worker, Endpoint endpoint) {
    String type = "deploy.master.WorkerInfo";
    int cores = Json.integer(worker, "cores_free");
    int memory = Json.integer(worker, "memory_free_mb");
    return release.isSpark2()
        ? Handle.create(type, id, "worker", 1, cores, memory, endpoint, "")
        : Handle.create(type, id, "worker", 1, cores, memory, endpoint, "", Scala.EMPTY_MAP);
  }

  private static JsonNode shares(List<Handle> workers) {
    ObjectNode output = Json.object();
    ArrayNode shares = output.putArray("workers");
    for (Handle worker : workers) {
      shares
          .addObject()
          .put("executors", worker.call("executors").call("size").asInt())
          .put("cores", worker.call("coresUsed").asInt())
          .put("memory_mb", worker.call("memoryUsed").asInt());
    }
    return output;
  }
}
