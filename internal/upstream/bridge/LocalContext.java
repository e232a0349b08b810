package bridge;

/** The one SparkContext, which both schedulers need. It runs no job, and listens on loopback. */
final class LocalContext {
  private static LocalContext shared;

  final Handle context;
  final Handle conf;
  final Handle env;
  private final Handle bus;
  private final Handle blocks;

  private LocalContext(Release release) {
    Spark.forgetDefaultProfile(release);
    context =
        Handle.create(
            "SparkContext",
            Spark.conf()
                .call("set", "spark.master", "local[1]")
                .call("set", "spark.app.name", "allot")
                .call("set", "spark.driver.host", Spark.LOOPBACK)
                .call("set", "spark.driver.bindAddress", Spark.LOOPBACK)
                .call("set", "spark.ui.enabled", "false")
                // Spark otherwise refuses the default heap of a machine with under 2 GiB.
                .call("set", "spark.testing.reservedMemory", "0")
                .call("set", "spark.cleaner.referenceTracking", "false"));
    conf = context.call("conf");
    env = context.call("env");
    bus = Spark.deafBus(conf);

    // Without a call site, each RDD and broadcast walks the stack for one.
    context.call("setCallSite", callSite());
    // No task runs, so nothing reads the code that a stage broadcasts.
    Stub broadcasts = new Stub().answer("newBroadcast", args -> null);
    env.call("broadcastManager")
        .set("broadcastFactory", broadcasts.implement("broadcast.BroadcastFactory"));

    String type = "storage.BlockManagerMaster";
    Endpoint agreeing = Endpoint.answering(true);
    blocks =
        release.isSpark2()
            ? Handle.create(type, agreeing, conf, true)
            : Handle.create(type, agreeing, agreeing, conf, true);
  }

  static LocalContext get(Release release) {
    if (shared == null) {
      shared = new LocalContext(release);
    }
    return shared;
  }

  static Handle callSite() {
    return Handle.create("util.CallSite", "allot", "allot");
  }

  /** Returns a DAGScheduler with no threads: its handlers are called by hand. */
  Handle dagScheduler(Handle taskScheduler) {
    Handle tracker = env.call("mapOutputTracker");
    Handle scheduler =
        Handle.create("scheduler.DAGScheduler", context, taskScheduler, bus, tracker, blocks, env);
    scheduler.get("eventProcessLoop").call("stop");
    return scheduler.set("messageScheduler", Stub.idleExecutor());
  }
}
