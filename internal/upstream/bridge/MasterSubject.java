package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** The standalone Master through a series of events. */
final class MasterSubject implements Subject {
  private final Release release;
  private final Standalone standalone;

  MasterSubject(Release release) {
    this.release = release;
    this.standalone = new Standalone(release);
  }

  @Override
  public Call prepare(JsonNode input) {
    Cluster cluster = new Cluster(release, standalone, input);
    if (!input.path("standby").asBoolean(false)) {
      cluster.elect();
    }
    return () -> {
      ArrayNode rows = Json.array();
      ScriptedShuffle shuffle = new ScriptedShuffle(cluster::liveWorkerIds);
      Handle random = Handle.module("scala.util.Random");
      Handle generator = random.get("self");
      random.set("self", shuffle);
      try {
        for (JsonNode event : input.path("events")) {
          shuffle.putFirst(texts(event.path("shuffle")));
          boolean accepted = apply(cluster, event);
          rows.add(cluster.log.takeRow(!accepted));
        }
      } finally {
        random.set("self", generator);
      }
      return () -> output(cluster, rows);
    };
  }

  /** Returns false if the Master refused the event. */
  private static boolean apply(Cluster cluster, JsonNode event) {
    String kind = Json.text(event, "kind");
    switch (kind) {
      case "worker_registered":
        return cluster.registerWorker(
            Json.text(event, "worker"),
            Json.integer(event, "address"),
            Json.integer(event, "cores"),
            Json.integer(event, "memory_mb"));
      case "driver_submitted":
        return cluster.submitDriver(
            Json.integer(event, "cores"),
            Json.integer(event, "memory_mb"),
            event.path("supervise").asBoolean(false));
      case "app_registered":
        return cluster.registerApp(event);
      case "limit_changed":
        return cluster.changeLimit(
            Json.integer(event, "app"), Json.integer(event, "executor_limit"));
      case "executors_killed":
        return cluster.killExecutors(Json.integer(event, "app"), texts(event.path("executors")));
      case "elected":
        cluster.elect();
        return true;
      case "worker_lost":
        cluster.loseWorker(Json.text(event, "worker"));
        return true;
      case "driver_finished":
        cluster.finishDriver(Json.integer(event, "driver"));
        return true;
      case "app_finished":
        cluster.finishApp(Json.integer(event, "app"));
        return true;
      case "executor_running":
        cluster.reportRunning(Json.integer(event, "app"), Json.integer(event, "executor"));
        return true;
      case "executor_exited":
        cluster.reportExit(
            Json.integer(event, "app"),
            Json.integer(event, "executor"),
            Json.integer(event, "exit_status"));
        return true;
      default:
        throw new IllegalStateException("unknown kind of event: " + kind);
    }
  }

  private static JsonNode output(Cluster cluster, ArrayNode rows) {
    ObjectNode output = Json.object();
    output.set("events", rows);
    ArrayNode workers = output.putArray("workers");
    for (Handle worker : cluster.liveWorkers()) {
      workers
          .addObject()
          .put("worker", worker.call("id").asText())
          .put("cores_free", worker.call("coresFree").asInt())
          .put("memory_free_mb", worker.call("memoryFree").asInt());
    }
    Handle master = cluster.master;
    output.set("waiting_drivers", Json.array(MasterLog.numbers(master.get("waitingDrivers"))));
    output.set("waiting_apps", Json.array(MasterLog.numbers(master.get("waitingApps"))));
    return output;
  }

  private static List<String> texts(JsonNode array) {
    List<String> texts = new ArrayList<>();
    array.forEach(element -> texts.add(element.asText()));
    return texts;
  }
}
