package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Method;
import java.util.concurrent.TimeUnit;

/**
 * Times the real code for benchmarks. It runs only inside the methods that a case calls, so the
 * bridge's own work between them is not counted, and it takes off its own cost.
 */
final class Stopwatch {
  /** A call so short that only a plain loop can time it. */
  interface Repeatable extends Subject.Call {
    void repeat(int times);
  }

  private static final int BATCH = 1_000_000;

  private static boolean armed;
  private static long nanos;
  private static long laps;

  private Stopwatch() {}

  static Object invoke(Method method, Object target, Object[] args)
      throws ReflectiveOperationException {
    if (!armed) {
      return method.invoke(target, args);
    }
    armed = false; // the real code calls back into the bridge, within this lap
    long start = System.nanoTime();
    try {
      return method.invoke(target, args);
    } finally {
      nanos += System.nanoTime() - start;
      laps++;
      armed = true;
    }
  }

  /** Runs a case again and again for at least the given time. Returns its answer and mean time. */
  static JsonNode measure(Subject subject, JsonNode input, int millis) {
    double lapCost = lapCost();
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    long runs = 0;
    Subject.Call call;
    Subject.Answer answer = null;
    nanos = laps = 0;
    do {
      call = subject.prepare(input);
      if (call instanceof Repeatable) {
        long start = System.nanoTime();
        ((Repeatable) call).repeat(BATCH);
        nanos += System.nanoTime() - start;
        runs += BATCH;
      } else {
        armed = true;
        answer = call.run();
        armed = false;
        runs++;
      }
    } while (System.nanoTime() < end);
    JsonNode output = (answer == null ? call.run() : answer).read();
    return Json.object().put("ns", (nanos - laps * lapCost) / runs).set("output", output);
  }

  /** Returns what the stopwatch reads for a method that does nothing. */
  private static double lapCost() {
    Handle idle = Handle.of(Boolean.TRUE);
    nanos = laps = 0;
    armed = true;
    for (int i = 0; i < BATCH; i++) {
      idle.call("booleanValue");
    }
    armed = false;
    return (double) nanos / laps;
  }
}
