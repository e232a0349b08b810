package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/** A real ExecutorAllocationManager, with a clock and events that are moved by hand. */
final class Allocation {
  static final String CLIENT = "ExecutorAllocationClient";

  private static final String PREFIX = "spark.dynamicAllocation.";
  private static final int DEFAULT_PROFILE = 0;

  final Handle manager;
  private final Release release;
  private final Handle clock = Spark.clock();

  /** Throws a {@link Refusal} if Spark rejects the input's settings. */
  Allocation(Release release, JsonNode input, Handle client) {
    this.release = release;
    Handle conf = settings(input);
    this.manager = Refusal.possibleIn(() -> manager(conf, client));
  }

  private static Handle settings(JsonNode input) {
    Handle conf = Spark.conf().call("set", "spark.shuffle.service.enabled", "true");
    Spark.configure(conf, PREFIX + "minExecutors", input, "min", "");
    Spark.configure(conf, PREFIX + "maxExecutors", input, "max", "");
    Spark.configure(conf, PREFIX + "initialExecutors", input, "initial", "");
    Spark.configure(conf, "spark.executor.instances", input, "instances", "");
    Spark.configure(conf, "spark.executor.cores", input, "tasks_per_executor", "");
    Spark.configure(conf, PREFIX + "executorAllocationRatio", input, "ratio", "");
    Spark.configure(conf, PREFIX + "schedulerBacklogTimeout", input, "backlog_timeout_ms", "ms");
    Spark.configure(
        conf, PREFIX + "sustainedSchedulerBacklogTimeout", input, "sustained_timeout_ms", "ms");
    Spark.configure(conf, PREFIX + "executorIdleTimeout", input, "idle_timeout_ms", "ms");
    return conf;
  }

  private Handle manager(Handle conf, Handle client) {
    String type = "ExecutorAllocationManager";
    Handle bus = Handle.create("scheduler.LiveListenerBus", conf);
    if (release.isSpark2()) {
      Endpoint nothingCached = Endpoint.answering(false);
      Handle blocks = Handle.create("storage.BlockManagerMaster", nothingCached, conf, true);
      Handle created = Handle.create(type, client, bus, conf, blocks);
      created.call("setClock", clock);
      return created;
    }
    Spark.forgetDefaultProfile(release);
    Handle profiles = Handle.create("resource.ResourceProfileManager", conf, bus);
    return Handle.create(type, client, bus, conf, Scala.NONE, clock, profiles, false);
  }

  /** Makes the first request. The caller does the ticking. */
  void start() {
    manager.set("executor", Stub.idleExecutor()).call("start");
  }

  void setTime(long atMs) {
    clock.call("setTime", Spark.EPOCH_MS + atMs);
  }

  /** Runs one update round at the given time, and returns the change in the target. */
  int round(long atMs) {
    long now = Spark.EPOCH_MS + atMs;
    long inClockUnits = release.isSpark2() ? now : TimeUnit.MILLISECONDS.toNanos(now);
    return manager.call("updateAndSyncNumExecutorsTarget", inClockUnits).asInt();
  }

  /** Delivers the event SparkListenerNAME to the listeners' method of the given name. */
  void post(String method, String name, Object... fields) {
    Handle event = Handle.create("scheduler.SparkListener" + name, fields);
    manager.get("listener").call(method, event);
    if (!release.isSpark2()) {
      manager.get("executorMonitor").call(method, event);
    }
  }

  /** Returns the StageInfo of the new stage. */
  Handle submitStage(int id, int tasks) {
    String type = "scheduler.StageInfo";
    Handle empty = Scala.EMPTY_SEQ;
    Handle stage =
        release.isSpark2()
            ? Handle.create(type, id, 0, "", tasks, empty, empty, "", null, empty)
            : Handle.create(
                type, id, 0, "", tasks, empty, empty, "", null, empty, Scala.NONE, DEFAULT_PROFILE);
    post("onStageSubmitted", "StageSubmitted", stage, new Properties());
    return stage;
  }

  /** Reads the total from the arguments of the client's requestTotalExecutors. */
  int requestedTotal(Object[] args) {
    Handle total = Handle.of(args[0]);
    return (release.isSpark2() ? total : total.call("apply", DEFAULT_PROFILE)).asInt();
  }

  int target() {
    return counter("numExecutorsTarget");
  }

  int toAdd() {
    return counter("numExecutorsToAdd");
  }

  /** Puts the manager in a state that no short history need lead to. */
  void force(int target, int toAdd, int executors) {
    if (release.isSpark2()) {
      manager.set("numExecutorsTarget", target).set("numExecutorsToAdd", toAdd);
      Scala.claimSize(manager.get("executorIds"), executors);
      return;
    }
    perProfile("numExecutorsTarget").call("put", DEFAULT_PROFILE, target);
    perProfile("numExecutorsToAdd").call("put", DEFAULT_PROFILE, toAdd);
    Handle counts = manager.get("executorMonitor").get("execResourceProfileCount");
    counts.call("put", DEFAULT_PROFILE, executors);
  }

  private int counter(String name) {
    Handle counter =
        release.isSpark2() ? manager.get(name) : perProfile(name).call("apply", DEFAULT_PROFILE);
    return counter.asInt();
  }

  private Handle perProfile(String name) {
    return manager.get(name + "PerResourceProfileId");
  }
}
