package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** One round of ExecutorAllocationManager.updateAndSyncNumExecutorsTarget. */
final class TargetSubject implements Subject {
  private static final long BACKLOG_TIMER_DUE_MS = TimeUnit.HOURS.toMillis(1);

  private final Release release;

  TargetSubject(Release release) {
    this.release = release;
  }

  @Override
  public Call prepare(JsonNode input) {
    boolean acknowledged = input.path("acknowledged").asBoolean(true);
    AtomicBoolean requested = new AtomicBoolean();
    Stub client =
        new Stub()
            .answer(
                "requestTotalExecutors",
                args -> {
                  requested.set(true);
                  return acknowledged;
                });
    Allocation allocation = new Allocation(release, input, client.implement(Allocation.CLIENT));
    // At one task an executor, this stage sets the need. It also ends start-up and arms the timer.
    allocation.submitStage(0, Json.integer(input, "needed"));
    allocation.force(
        Json.integer(input, "target"),
        Json.integer(input, "to_add"),
        Json.integer(input, "executors"));
    return () -> {
      int delta = allocation.round(BACKLOG_TIMER_DUE_MS);
      return () ->
          Json.object()
              .put("target", allocation.target())
              .put("to_add", allocation.toAdd())
              .put("delta", delta)
              .put("requested", requested.get());
    };
  }
}
