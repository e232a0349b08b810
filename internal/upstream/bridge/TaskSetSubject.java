package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** A TaskSchedulerImpl and its TaskSetManager, through offers, results and straggler checks. */
final class TaskSetSubject implements Subject {
  private final Release release;
  private final LocalContext local;
  private final Handle dagScheduler;

  TaskSetSubject(Release release) {
    this.release = release;
    this.local = LocalContext.get(release);
    this.dagScheduler = local.dagScheduler(new Stub().implement("scheduler.TaskScheduler"));
    local.conf.call("set", "spark.speculation", "true");
  }

  @Override
  public Call prepare(JsonNode input) {
    Spark.configure(local.conf, "spark.task.maxFailures", input, "max_task_failures", "");
    Spark.configure(local.conf, "spark.locality.wait", input, "locality_wait_ms", "ms");
    Spark.configure(local.conf, "spark.speculation.quantile", input, "speculation_quantile", "");
    Spark.configure(
        local.conf, "spark.speculation.multiplier", input, "speculation_multiplier", "");
    return new History(input);
  }

  /** Plays the scheduler backend and the executors. */
  private final class History implements Call {
    private final JsonNode events;
    private final Handle clock = Spark.clock();
    private final Handle scheduler = Handle.create("scheduler.TaskSchedulerImpl", local.context);
    private final Handle manager;
    private final Map<String, Handle> offers = new LinkedHashMap<>();
    private final Map<List<Integer>, Long> runningTaskIds = new HashMap<>();
    private final ObjectNode output = Json.object();
    private final ArrayNode launches = output.putArray("launches");
    private final ArrayNode speculatable = output.putArray("speculatable");
    private final ArrayNode kills = output.putArray("kills");
    private int eventIndex;

    History(JsonNode input) {
      events = input.path("events");
      Stub backend = new Stub().observe("killTask", args -> identify(kills, info(args[0])));
      scheduler.call("initialize", backend.implement("scheduler.SchedulerBackend"));
      scheduler.call("setDAGScheduler", dagScheduler);
      if (!release.isSpark2()) {
        scheduler.set("clock", clock);
      }
      scheduler.set("isLocal", true); // Keeps a timer that warns of starvation from starting.
      scheduler.get("taskResultGetter").set("getTaskResultExecutor", Stub.idleExecutor());

      for (JsonNode host : Json.required(input, "hosts")) {
        String executor = Integer.toString(offers.size());
        String name = host.asText();
        offers.put(name, Handle.create("scheduler.WorkerOffer", executor, name, 1));
      }
      scheduler.call("resourceOffers", Scala.seq(offers.values())); // Registers the executors.

      JsonNode tasks = Json.required(input, "tasks");
      scheduler.call("submitTasks", Tasks.set(release, tasks));
      manager = scheduler.call("taskSetManagerForAttempt", 0, 0).call("get");
      if (release.isSpark2()) {
        // This release's scheduler hands no clock down.
        manager.set("clock", clock).set("lastLaunchTime", Spark.EPOCH_MS);
        Scala.keepOldestFirst(manager.get("speculatableTasks"), tasks.size());
      }
    }

    @Override
    public Answer run() {
      for (; eventIndex < events.size() && !hasEnded(); eventIndex++) {
        apply(events.get(eventIndex));
      }
      scheduler.call("stop");
      // Spark 2.4 queues events even for a loop that has stopped.
      dagScheduler.get("eventProcessLoop").get("eventQueue").call("clear");
      return () -> output.put("status", status()).put("events_used", eventIndex);
    }

    private boolean hasEnded() {
      return manager.call("isZombie").asBoolean();
    }

    private String status() {
      if (!hasEnded()) {
        return "running";
      }
      int succeeded = manager.call("tasksSuccessful").asInt();
      return succeeded == manager.call("numTasks").asInt() ? "finished" : "aborted";
    }

    private void apply(JsonNode event) {
      clock.call("setTime", Spark.EPOCH_MS + Json.integer(event, "at_ms"));
      String kind = Json.text(event, "kind");
      switch (kind) {
        case "offer":
          offer(Json.text(event, "host"), event.path("partial").asBoolean(false));
          break;
        case "task_succeeded":
        case "task_failed":
          report(event, kind.equals("task_succeeded"));
          break;
        case "check":
          check();
          break;
        default:
          throw new IllegalStateException("unknown kind of event: " + kind);
      }
    }

    private void offer(String host, boolean partial) {
      Handle offer = Scala.seqOf(offers.get(host));
      Handle launched =
          release.isSpark2()
              ? scheduler.call("resourceOffers", offer)
              : scheduler.call("resourceOffers", offer, !partial);
      for (Handle task : launched.call("head").elements()) {
        long id = task.call("taskId").asLong();
        Handle info = info(id);
        runningTaskIds.put(
            Arrays.asList(info.call("index").asInt(), info.call("attemptNumber").asInt()), id);
        identify(launches, info)
            .put("locality", info.call("taskLocality").asText())
            .put("speculative", info.call("speculative").asBoolean());
      }
    }

    private void report(JsonNode event, boolean succeeded) {
      Long id =
          runningTaskIds.remove(
              Arrays.asList(Json.integer(event, "task"), Json.integer(event, "attempt")));
      if (id == null) {
        return; // No executor has that attempt to report on.
      }
      Handle state = Handle.module("TaskState").call(succeeded ? "FINISHED" : "FAILED");
      scheduler.call("statusUpdate", id, state, null);
      // The result getter's thread would decode the report, and then make these calls.
      if (succeeded) {
        scheduler.call("handleSuccessfulTask", manager, id, Tasks.emptyResult());
      } else {
        scheduler.call("handleFailedTask", manager, id, state, Handle.module("UnknownReason"));
      }
    }

    /** The format fixes two hash orders: running attempts by launch, and marked tasks by number. */
    private void check() {
      SortedSet<Integer> before = markedTasks();
      Handle running = manager.get("runningTasksSet");
      List<Handle> byLaunch = running.elements();
      byLaunch.sort(Comparator.comparingLong(Handle::asLong));
      Runnable unpin = Scala.pinOrder(running, byLaunch);
      scheduler.call("checkSpeculatableTasks");
      unpin.run();

      SortedSet<Integer> marked = markedTasks();
      if (release.isSpark2()) {
        Handle set = manager.get("speculatableTasks");
        set.call("clear");
        marked.forEach(task -> set.call("add", task));
      }
      marked.removeAll(before);
      marked.forEach(task -> speculatable.addObject().put("event", eventIndex).put("task", task));
    }

    private SortedSet<Integer> markedTasks() {
      SortedSet<Integer> tasks = new TreeSet<>();
      manager.get("speculatableTasks").elements().forEach(task -> tasks.add(task.asInt()));
      return tasks;
    }

    private Handle info(Object taskId) {
      return manager.get("taskInfos").call("apply", taskId);
    }

    /** Adds an entry to a list of the output, naming the current event and an attempt. */
    private ObjectNode identify(ArrayNode list, Handle info) {
      return list.addObject()
          .put("event", eventIndex)
          .put("task", info.call("index").asInt())
          .put("attempt", info.call("attemptNumber").asInt());
    }
  }
}
