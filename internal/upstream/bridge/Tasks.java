package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Builds a TaskSet of real tasks that are never run. */
final class Tasks {
  private Tasks() {}

  /** Takes each task's list of preferred hosts. */
  static Handle set(Release release, JsonNode preferences) {
    List<Handle> list = new ArrayList<>();
    for (JsonNode hosts : preferences) {
      list.add(task(release, list.size(), preferences.size(), hosts));
    }
    Object tasks = Scala.array("scheduler.Task", list);
    return release.isSpark2()
        ? Handle.create("scheduler.TaskSet", tasks, 0, 0, 0, null)
        : Handle.create("scheduler.TaskSet", tasks, 0, 0, 0, null, 0, Scala.NONE);
  }

  /** Returns the result of a task that reports no value and no metrics. */
  static Handle emptyResult() {
    return Handle.create("scheduler.DirectTaskResult")
        .set("valueObjectDeserialized", true)
        .set("accumUpdates", Scala.EMPTY_SEQ);
  }

  private static Handle task(Release release, int index, int count, JsonNode hosts) {
    List<Handle> locations = new ArrayList<>();
    for (JsonNode host : hosts) {
      locations.add(Handle.create("scheduler.HostTaskLocation", host.asText()));
    }
    Handle preferred = Scala.seq(locations);
    Handle partition = Handle.create("rdd.ShuffledRDDPartition", index);
    String type = "scheduler.ResultTask";
    Properties properties = new Properties();
    byte[] metrics = {};
    if (release.isSpark2()) {
      return Handle.create(type, 0, 0, null, partition, preferred, index, properties, metrics);
    }
    Handle artifacts = Handle.module("JobArtifactSet").call("emptyJobArtifactSet");
    return Handle.create(
        type, 0, 0, null, partition, count, preferred, index, artifacts, properties, metrics);
  }
}
