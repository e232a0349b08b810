package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A DAGScheduler cutting one job into stages, and running them through fetch failures. */
final class StagesSubject implements Subject {
  private static final String OUT_OF_ATTEMPTS = "has failed the maximum allowable number of times";

  private final Release release;
  private final LocalContext local;
  private final Handle tracker;
  private final Handle taskInfo = Spark.taskInfo(0, 0, "0");

  StagesSubject(Release release) {
    this.release = release;
    this.local = LocalContext.get(release);
    this.tracker = local.env.call("mapOutputTracker");
  }

  @Override
  public Call prepare(JsonNode input) {
    return new Job(input);
  }

  /** One of Spark's stages, and what has been seen of it. */
  private static final class Stage {
    final Handle real;
    final ArrayNode attempts = Json.array();
    final Map<Integer, Handle> outputLocations = new HashMap<>();
    List<Handle> tasks;
    int number;

    Stage(Handle real) {
      this.real = real;
    }

    boolean isResult() {
      return real.is("ResultStage");
    }

    int shuffleId() {
      return real.call("shuffleDep").call("shuffleId").asInt();
    }
  }

  /** Plays the task scheduler and the executors. */
  private final class Job implements Call {
    private final Lineage lineage;
    private final Handle scheduler;
    private final Map<List<Integer>, JsonNode> failures = new HashMap<>();
    private final Map<Integer, Stage> stagesById = new HashMap<>();
    private final List<Stage> stages = new ArrayList<>();
    private final Integer executorCount;
    private final Map<Integer, Handle> executorsBySlot = new HashMap<>();
    private int nextExecutor;
    private long nextMapId;
    private boolean aborted;

    Job(JsonNode input) {
      lineage = new Lineage(release, local, Json.required(input, "rdds"));
      executorCount = Json.optionalInteger(input, "executors");
      for (JsonNode failure : input.path("failures")) {
        failures.putIfAbsent(
            Arrays.asList(
                Json.integer(failure, "stage"),
                Json.integer(failure, "attempt"),
                Json.integer(failure, "partition")),
            failure);
      }
      String setting = "spark.stage.maxConsecutiveAttempts";
      Spark.configure(local.conf, setting, input, "max_stage_attempts", "");
      Stub tasks =
          new Stub()
              .observe("submitTasks", args -> submitted(Handle.of(args[0])))
              .answer("getExecutorDecommissionState", args -> Scala.NONE);
      scheduler = local.dagScheduler(tasks.implement("scheduler.TaskScheduler"));
    }

    @Override
    public Answer run() {
      submitJob();
      numberStages();
      while (!scheduler.get("activeJobs").call("isEmpty").asBoolean()) {
        runAttempt(firstRunning());
      }
      // The context's own services outlive the scheduler.
      lineage.shuffleIds.forEach(id -> tracker.call("unregisterShuffle", id));
      local.env.call("outputCommitCoordinator").get("stageStates").call("clear");
      return this::output;
    }

    private void submitJob() {
      Handle rdd = lineage.last();
      int[] partitions = IntStream.range(0, rdd.call("getNumPartitions").asInt()).toArray();
      Handle listener =
          new Stub()
              .observe("jobFailed", args -> failed((Exception) args[0]))
              .implement("scheduler.JobListener");
      List<Object> args = new ArrayList<>();
      args.addAll(Arrays.asList(0, rdd, null, partitions, LocalContext.callSite(), listener));
      if (!release.isSpark2()) {
        args.add(Handle.module("JobArtifactSet").call("emptyJobArtifactSet"));
      }
      args.add(new Properties());
      scheduler.call("handleJobSubmitted", args.toArray());
    }

    private void failed(Exception reason) {
      if (!String.valueOf(reason.getMessage()).contains(OUT_OF_ATTEMPTS)) {
        throw new LinkageError("the job failed for a reason outside the subject", reason);
      }
      aborted = true;
    }

    /** Spark's ids follow hash order; the format numbers stages in the order of their shuffles. */
    private void numberStages() {
      for (Handle real : scheduler.get("stageIdToStage").call("values").elements()) {
        stages.add(stage(real));
      }
      stages.sort(Comparator.comparingInt(s -> s.isResult() ? Integer.MAX_VALUE : s.shuffleId()));
      for (int i = 0; i < stages.size(); i++) {
        stages.get(i).number = i;
      }
    }

    private Stage stage(Handle real) {
      return stagesById.computeIfAbsent(real.call("id").asInt(), id -> new Stage(real));
    }

    private void submitted(Handle taskSet) {
      Stage stage = stage(scheduler.get("stageIdToStage").call("apply", taskSet.call("stageId")));
      Handle epoch = tracker.call("getEpoch");
      ArrayNode partitions = stage.attempts.addArray();
      stage.tasks = new ArrayList<>();
      for (Object task : taskSet.call("tasks").as(Object[].class)) {
        stage.tasks.add(Handle.of(task).set("epoch", epoch));
        partitions.add(Handle.of(task).call("partitionId").asInt());
      }
    }

    private Stage firstRunning() {
      return scheduler.get("runningStages").elements().stream()
          .map(this::stage)
          .min(Comparator.comparingInt(stage -> stage.number))
          .orElseThrow(() -> new IllegalStateException("the job is active, but no stage runs"));
    }

    private void runAttempt(Stage stage) {
      int attempt = stage.attempts.size() - 1;
      for (Handle task : stage.tasks) {
        int partition = task.call("partitionId").asInt();
        JsonNode failure = failures.get(Arrays.asList(stage.number, attempt, partition));
        if (failure != null) {
          failFetch(task, partition, failure);
          return;
        }
        Handle result = stage.isResult() ? null : writeOutput(stage, partition);
        complete(task, Handle.module("Success"), result);
      }
    }

    private Handle writeOutput(Stage stage, int partition) {
      Handle location =
          executorCount == null
              ? newExecutor()
              : executorsBySlot.computeIfAbsent(partition % executorCount, slot -> newExecutor());
      stage.outputLocations.put(partition, location);
      Handle statuses = Handle.module("scheduler.MapStatus");
      return release.isSpark2()
          ? statuses.call("apply", location, new long[1])
          : statuses.call("apply", location, new long[1], nextMapId++);
    }

    private Handle newExecutor() {
      String id = Integer.toString(nextExecutor++);
      return Handle.create("storage.BlockManagerId", id, Spark.LOOPBACK, 1, Scala.NONE);
    }

    private void failFetch(Handle task, int partition, JsonNode failure) {
      Stage parent = stages.get(Json.integer(failure, "parent"));
      int lost = Json.integer(failure, "lost");
      Handle location = parent.outputLocations.get(lost);
      if (executorCount != null) {
        // The replacement needs a new id, or Spark discards its results as those of the lost one.
        executorsBySlot.remove(lost % executorCount, location);
      }
      int shuffle = parent.shuffleId();
      Handle reason =
          release.isSpark2()
              ? Handle.create("FetchFailed", location, shuffle, lost, partition, "")
              : Handle.create("FetchFailed", location, shuffle, lost, lost, partition, "");
      complete(task, reason, null);
      if (!aborted) {
        scheduler.call("resubmitFailedStages");
      }
    }

    private void complete(Handle task, Handle reason, Handle result) {
      String type = "scheduler.CompletionEvent";
      Handle event =
          release.isSpark2()
              ? Handle.create(type, task, reason, result, Scala.EMPTY_SEQ, taskInfo)
              : Handle.create(type, task, reason, result, Scala.EMPTY_SEQ, new long[0], taskInfo);
      scheduler.call("handleTaskCompletion", event);
    }

    private JsonNode output() {
      ObjectNode output = Json.object();
      ArrayNode list = output.putArray("stages");
      stages.forEach(stage -> list.add(describe(stage)));
      return output.put("status", aborted ? "aborted" : "succeeded");
    }

    private JsonNode describe(Stage stage) {
      SortedSet<Integer> rdds = new TreeSet<>();
      for (Handle rdd : stage.real.call("latestInfo").call("rddInfos").elements()) {
        rdds.add(lineage.index(rdd.call("id").asInt()));
      }
      SortedSet<Integer> parents = new TreeSet<>();
      stage.real.call("parents").elements().forEach(parent -> parents.add(stage(parent).number));
      ObjectNode description = Json.object();
      description.set("rdds", Json.array(rdds));
      description.set("parents", Json.array(parents));
      description.put("tasks", stage.real.call("numTasks").asInt());
      description.set("attempts", stage.attempts);
      return description;
    }
  }
}
