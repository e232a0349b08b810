package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An ExecutorAllocationManager through a timeline of events and ticks. */
final class DynamicSubject implements Subject {
  private final Release release;

  DynamicSubject(Release release) {
    this.release = release;
  }

  @Override
  public Call prepare(JsonNode input) {
    return new Timeline(input);
  }

  /** Plays the scheduler, which posts the events, and the cluster manager, which is asked. */
  private final class Timeline implements Call {
    private final JsonNode events;
    private final int untilMs;
    private final Allocation allocation;
    private final ObjectNode output = Json.object();
    private final ArrayNode requests = output.putArray("requests");
    private final ArrayNode kills = output.putArray("kills");
    private final Map<Integer, Handle> stages = new HashMap<>();
    private final Map<List<Integer>, Handle> runningTasks = new HashMap<>();
    private final Set<String> executors = new HashSet<>();
    private boolean reachable = true;
    private long nowMs;
    private long nextTaskId;

    Timeline(JsonNode input) {
      events = input.path("events");
      untilMs = Json.integer(input, "until_ms");
      Stub client =
          new Stub()
              .answer("requestTotalExecutors", this::request)
              .answer("killExecutors", args -> kill(Handle.of(args[0])))
              .answer("isExecutorActive", args -> executors.contains(args[0]))
              .answer("getExecutorIds", args -> Scala.seq(executors));
      allocation = new Allocation(release, input, client.implement(Allocation.CLIENT));
      if (release.isSpark2()) {
        Scala.keepNewestFirst(allocation.manager.get("removeTimes"));
      }
    }

    @Override
    public Answer run() {
      allocation.start();
      long interval = allocation.manager.get("intervalMillis").asLong();
      int next = 0;
      for (long tick = 0; tick <= untilMs; tick += interval) {
        next = applyEvents(next, tick);
        setTime(tick);
        allocation.manager.call("schedule");
      }
      applyEvents(next, untilMs);
      return () -> output.put("target", allocation.target()).put("to_add", allocation.toAdd());
    }

    /** Applies the events from an index up to a time, and returns the index of the next. */
    private int applyEvents(int first, long timeMs) {
      int next = first;
      while (next < events.size() && Json.integer(events.get(next), "at_ms") <= timeMs) {
        apply(events.get(next++));
      }
      if (next > first && release.isSpark2()) {
        pinVictimOrder();
      }
      return next;
    }

    private void setTime(long atMs) {
      nowMs = atMs;
      allocation.setTime(atMs);
    }

    private void apply(JsonNode event) {
      setTime(Json.integer(event, "at_ms"));
      String kind = Json.text(event, "kind");
      switch (kind) {
        case "stage_submitted":
          int id = Json.integer(event, "stage");
          stages.put(id, allocation.submitStage(id, Json.integer(event, "tasks")));
          break;
        case "stage_completed":
          Handle stage = stages.remove(Json.integer(event, "stage"));
          allocation.post("onStageCompleted", "StageCompleted", stage);
          break;
        case "task_started":
          startTask(event);
          break;
        case "task_succeeded":
          endTask(event, Handle.module("Success"));
          break;
        case "task_failed":
          endTask(event, Handle.module("UnknownReason"));
          break;
        case "task_killed":
          endTask(event, Handle.create("TaskKilled", "killed"));
          break;
        case "executor_added":
          addExecutor(Json.text(event, "executor"));
          break;
        case "executor_removed":
          removeExecutor(Json.text(event, "executor"));
          break;
        case "reachable":
        case "unreachable":
          reachable = kind.equals("reachable");
          break;
        default:
          throw new IllegalStateException("unknown kind of event: " + kind);
      }
    }

    private void startTask(JsonNode event) {
      int stage = Json.integer(event, "stage");
      int task = Json.integer(event, "task");
      Handle info = Spark.taskInfo(nextTaskId++, task, Json.text(event, "executor"));
      runningTasks.put(Arrays.asList(stage, task), info);
      allocation.post("onTaskStart", "TaskStart", stage, 0, info);
    }

    private void endTask(JsonNode event, Handle reason) {
      int stage = Json.integer(event, "stage");
      Handle info = runningTasks.remove(Arrays.asList(stage, Json.integer(event, "task")));
      if (release.isSpark2()) {
        allocation.post("onTaskEnd", "TaskEnd", stage, 0, "", reason, info, null);
      } else {
        allocation.post("onTaskEnd", "TaskEnd", stage, 0, "", reason, info, null, null);
      }
    }

    private void addExecutor(String id) {
      executors.add(id);
      Handle info =
          Handle.create("scheduler.cluster.ExecutorInfo", Spark.LOOPBACK, 1, Scala.EMPTY_MAP);
      allocation.post("onExecutorAdded", "ExecutorAdded", nowMs, id, info);
    }

    private void removeExecutor(String id) {
      executors.remove(id);
      allocation.post("onExecutorRemoved", "ExecutorRemoved", nowMs, id, "removed");
    }

    private boolean request(Object[] args) {
      requests
          .addObject()
          .put("at_ms", nowMs)
          .put("total", allocation.requestedTotal(args))
          .put("acknowledged", reachable);
      return reachable;
    }

    private Handle kill(Handle victims) {
      ObjectNode kill = kills.addObject().put("at_ms", nowMs);
      ArrayNode ids = kill.putArray("executors");
      victims.elements().forEach(id -> ids.add(id.asText()));
      kill.put("acknowledged", reachable);
      return reachable ? victims : Scala.EMPTY_SEQ;
    }

    /** Spark 2.4 takes victims in hash order, which the format fixes as text order. */
    private void pinVictimOrder() {
      Handle deadlines = allocation.manager.get("removeTimes");
      List<Handle> entries = deadlines.elements();
      List<Handle> sorted = new ArrayList<>(entries);
      sorted.sort(Comparator.comparing(entry -> entry.call("_1").asText()));
      if (!sorted.equals(entries)) {
        deadlines.call("clear");
        for (int i = sorted.size() - 1; i >= 0; i--) {
          deadlines.call("put", sorted.get(i).call("_1"), sorted.get(i).call("_2"));
        }
      }
    }
  }
}
