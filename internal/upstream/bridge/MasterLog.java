package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a Master did during one event. Launches are read from its messages to workers, and removals
 * from the histories that it keeps for its web page.
 */
final class MasterLog {
  private final Handle master;
  private final Map<Integer, Handle> apps = new TreeMap<>();
  private ArrayNode driversLaunched = Json.array();
  private ArrayNode executorsLaunched = Json.array();

  MasterLog(Release release, Handle master) {
    this.master = master;
    // The Master would trim a history in the middle of a large event.
    master.set(release.isSpark2() ? "RETAINED_DRIVERS" : "retainedDrivers", Integer.MAX_VALUE);
  }

  /** Returns the Master's count at the end of an id such as "app-20260101120000-0007". */
  static int number(Handle id) {
    String text = id.asText();
    return Integer.parseInt(text.substring(text.lastIndexOf('-') + 1));
  }

  /** Returns the numbers in the ids of a Scala collection of drivers or apps. */
  static List<Integer> numbers(Handle collection) {
    List<Integer> numbers = new ArrayList<>();
    collection.elements().forEach(element -> numbers.add(number(element.call("id"))));
    return numbers;
  }

  void watchApp(Handle id) {
    apps.put(number(id), master.get("idToApp").call("apply", id));
  }

  void sentToWorker(String worker, Handle message) {
    if (message.is("LaunchDriver")) {
      driversLaunched
          .addObject()
          .put("driver", number(message.call("driverId")))
          .put("worker", worker);
    } else if (message.is("LaunchExecutor")) {
      executorsLaunched
          .addObject()
          .put("app", number(message.call("appId")))
          .put("executor", message.call("execId").asInt())
          .put("worker", worker)
          .put("cores", message.call("cores").asInt());
    }
  }

  /** Returns the output row of the event that just ended, and starts the next. */
  JsonNode takeRow(boolean refused) {
    List<Integer> appsRemoved = drain(master.get("completedApps"));
    ObjectNode row = Json.object().put("refused", refused);
    row.set("drivers_launched", driversLaunched);
    row.set("executors_launched", executorsLaunched);
    row.set("drivers_removed", Json.array(drain(master.get("completedDrivers"))));
    row.set("executors_removed", takeRemovedExecutors(appsRemoved));
    row.set("apps_removed", Json.array(appsRemoved));
    appsRemoved.forEach(apps::remove);
    driversLaunched = Json.array();
    executorsLaunched = Json.array();
    return row;
  }

  private ArrayNode takeRemovedExecutors(List<Integer> appsRemoved) {
    ArrayNode removed = Json.array();
    apps.forEach(
        (number, app) -> {
          Handle history = app.get("removedExecutors");
          List<Handle> executors = history.elements();
          history.call("clear");
          if (appsRemoved.contains(number)) {
            // A removed app still lists the executors that were killed with it.
            executors.addAll(app.get("executors").call("values").elements());
          }
          executors.stream()
              .mapToInt(executor -> executor.call("id").asInt())
              .sorted()
              .forEach(id -> removed.addObject().put("app", number).put("executor", id));
        });
    return removed;
  }

  private static List<Integer> drain(Handle history) {
    List<Integer> numbers = numbers(history);
    history.call("clear");
    Collections.sort(numbers);
    return numbers;
  }
}
