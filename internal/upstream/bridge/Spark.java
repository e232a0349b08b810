package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.atomic.AtomicBoolean;

/** The small Spark objects that several subjects need. */
final class Spark {
  static final String LOOPBACK = "127.0.0.1";

  /** Spark reads a time of 0 as "never", so an input's time 0 falls here. */
  static final long EPOCH_MS = 1_000_000;

  static {
    // Otherwise Spark searches the network interfaces and DNS for a name.
    Handle.module("util.Utils").call("setCustomHostname", LOOPBACK);
  }

  private Spark() {}

  /** Returns settings that take nothing from the environment. */
  static Handle conf() {
    return Handle.create("SparkConf", false);
  }

  /** Copies a key of the input to a setting, with a unit. An absent key leaves Spark's default. */
  static void configure(Handle conf, String setting, JsonNode input, String key, String unit) {
    if (input.has(key)) {
      conf.call("set", setting, input.get(key).asText() + unit);
    } else {
      conf.call("remove", setting);
    }
  }

  static Handle clock() {
    return Handle.create("util.ManualClock", EPOCH_MS);
  }

  /** Returns a listener bus that drops whatever is posted to it. */
  static Handle deafBus(Handle conf) {
    Handle bus = Handle.create("scheduler.LiveListenerBus", conf);
    bus.get("stopped").as(AtomicBoolean.class).set(true);
    return bus;
  }

  /** The default profile is cached for the JVM, with the settings of whoever asked first. */
  static void forgetDefaultProfile(Release release) {
    if (!release.isSpark2()) {
      Handle.module("resource.ResourceProfile").call("clearDefaultProfile");
    }
  }

  static Handle taskInfo(long id, int index, String executor) {
    Handle locality = Handle.module("scheduler.TaskLocality").call("ANY");
    return Handle.create(
        "scheduler.TaskInfo", id, index, 0, EPOCH_MS, executor, LOOPBACK, locality, false);
  }
}
