package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * Plays the workers, drivers and apps round a real Master, by the messages that they would send it.
 * A method that returns a boolean tells whether the Master accepted the request.
 */
final class Cluster {
  private static final String MESSAGES = "deploy.DeployMessages$";
  private static final String UNKNOWN_ID = "unknown";

  final Handle master;
  final MasterLog log;
  private final Release release;
  private final Standalone standalone;
  private final Queue<Handle> inbox = new ArrayDeque<>();
  private final Map<Integer, String> appIds = new HashMap<>();
  private final Handle replyContext;
  private Handle reply;
  private Runnable unpinWorkers = () -> {};

  Cluster(Release release, Standalone standalone, JsonNode settings) {
    this.release = release;
    this.standalone = standalone;
    this.master = standalone.master(settings, inbox::add);
    this.log = new MasterLog(release, master);
    this.replyContext =
        new Stub()
            .observe("reply", args -> reply = Handle.of(args[0]))
            .implement("rpc.RpcCallContext");
  }

  void elect() {
    deliver(Handle.module("deploy.master.MasterMessages$ElectedLeader"));
  }

  boolean registerWorker(String id, int port, int cores, int memory) {
    Endpoint worker = Endpoint.receiving("worker", port, message -> sentToWorker(id, message));
    String type = MESSAGES + "RegisterWorker";
    Handle to = master.get("address");
    Handle message =
        release.isSpark2()
            ? Handle.create(type, id, "worker", port, worker, cores, memory, "", to)
            : Handle.create(
                type, id, "worker", port, worker, cores, memory, "", to, Scala.EMPTY_MAP);
    unpinWorkers.run();
    deliver(message);
    return reply.is("RegisteredWorker");
  }

  private void sentToWorker(String id, Handle message) {
    if (message.is("RegisteredWorker")
        || message.is("RegisterWorkerFailed")
        || message.is("MasterInStandby")) {
      reply = message;
      pinWorkers(); // The set has just changed, and a pass is next.
    }
    log.sentToWorker(id, message);
  }

  /** The format fixes the order of the Master's set of workers as id order. */
  private void pinWorkers() {
    Handle workers = master.get("workers");
    List<Handle> sorted = workers.elements();
    sorted.sort(Comparator.comparing(worker -> worker.call("id").asText()));
    unpinWorkers = Scala.pinOrder(workers, sorted);
  }

  List<Handle> liveWorkers() {
    List<Handle> workers = master.get("workers").elements();
    workers.removeIf(worker -> !worker.call("isAlive").asBoolean());
    return workers;
  }

  List<String> liveWorkerIds() {
    List<String> ids = new ArrayList<>();
    liveWorkers().forEach(worker -> ids.add(worker.call("id").asText()));
    return ids;
  }

  void loseWorker(String id) {
    for (Handle worker : master.get("idToWorker").call("get", id).elements()) {
      pinDrivers(worker.get("drivers"));
      master.call("onDisconnected", worker.call("endpoint").call("address"));
    }
  }

  /**
   * The format fixes the order of a lost worker's drivers as ascending. Their ids hold the time, so
   * they are dealt out afresh to keys in the order that the map yields those keys.
   */
  private static void pinDrivers(Handle drivers) {
    List<Handle> ascending = drivers.call("values").elements();
    ascending.sort(Comparator.comparingInt(driver -> MasterLog.number(driver.call("id"))));
    drivers.call("clear");
    // Twice over, since a full table grows, and so reorders, even on a put that only replaces.
    for (int i = 0; i < 2 * ascending.size(); i++) {
      drivers.call("put", Integer.toString(i % ascending.size()), null);
    }
    List<Handle> keys = drivers.call("keys").elements();
    for (int i = 0; i < keys.size(); i++) {
      drivers.call("put", keys.get(i), ascending.get(i));
    }
  }

  boolean submitDriver(int cores, int memory, boolean supervise) {
    send("RequestSubmitDriver", standalone.driverDescription(cores, memory, supervise));
    return reply.call("success").asBoolean();
  }

  void finishDriver(int number) {
    String waiting = driverId(master.get("waitingDrivers"), number);
    if (waiting.equals(UNKNOWN_ID)) {
      Handle finished = Handle.module("deploy.master.DriverState").call("FINISHED");
      send("DriverStateChanged", driverId(master.get("drivers"), number), finished, Scala.NONE);
    } else {
      send("RequestKillDriver", waiting); // No worker could report on it.
    }
  }

  private static String driverId(Handle drivers, int number) {
    for (Handle driver : drivers.elements()) {
      if (MasterLog.number(driver.call("id")) == number) {
        return driver.call("id").asText();
      }
    }
    return UNKNOWN_ID;
  }

  boolean registerApp(JsonNode app) {
    int known = appIds.size();
    // The Master takes a second app from one address for a repeat of the first.
    String name = "app" + known;
    Endpoint driver = Endpoint.receiving(name, 1, this::sentToApp);
    send("RegisterApplication", standalone.appDescription(name, app, "max_cores"), driver);
    return appIds.size() > known;
  }

  private void sentToApp(Handle message) {
    if (message.is("RegisteredApplication")) {
      Handle id = message.call("appId");
      appIds.put(MasterLog.number(id), id.asText());
      log.watchApp(id);
    }
  }

  void finishApp(int app) {
    send("UnregisterApplication", appId(app));
  }

  boolean changeLimit(int app, int limit) {
    send("RequestExecutors", appId(app), release.isSpark2() ? limit : byProfile(app, limit));
    return reply.asBoolean();
  }

  private Handle byProfile(int app, int limit) {
    Handle limits = Scala.EMPTY_MAP;
    for (Handle info : master.get("idToApp").call("get", appId(app)).elements()) {
      limits = limits.call("updated", info.call("desc").call("defaultProfile"), limit);
    }
    return limits;
  }

  boolean killExecutors(int app, List<String> executors) {
    send("KillExecutors", appId(app), Scala.seq(executors));
    return reply.asBoolean();
  }

  void reportRunning(int app, int executor) {
    try {
      report(app, executor, "RUNNING", null);
    } catch (Handle.Thrown thrown) {
      // A repeated report fails an assertion, which a live Master logs and survives.
      if (!(thrown.getCause() instanceof AssertionError)) {
        throw thrown;
      }
    }
  }

  void reportExit(int app, int executor, int status) {
    report(app, executor, "EXITED", status);
  }

  private void report(int app, int executor, String stateName, Integer status) {
    Handle state = Handle.module("deploy.ExecutorState").call(stateName);
    send("ExecutorStateChanged", appId(app), executor, state, Scala.NONE, Scala.option(status));
  }

  private String appId(int number) {
    return appIds.getOrDefault(number, UNKNOWN_ID);
  }

  private void send(String type, Object... fields) {
    deliver(Handle.create(MESSAGES + type, fields));
  }

  /** Delivers a message to whichever handler takes it, and then those the Master sent itself. */
  private void deliver(Handle first) {
    reply = null;
    for (Handle message = first; message != null; message = inbox.poll()) {
      Handle handler = master.call("receive");
      if (!handler.call("isDefinedAt", message).asBoolean()) {
        handler = master.call("receiveAndReply", replyContext);
      }
      handler.call("apply", message);
    }
  }
}
