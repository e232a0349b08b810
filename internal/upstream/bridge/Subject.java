package bridge;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * One decision of Spark or Hadoop. A case has three stages, so that the real call can be timed
 * apart from the rest. An implementation has a constructor that takes the {@link Release}.
 */
interface Subject {
  /** Builds the real objects for one case. This stage and the next may throw a {@link Refusal}. */
  Call prepare(JsonNode input);

  /** The real system's work. It runs once, before the next case is prepared. */
  interface Call {
    Answer run();
  }

  /** What the real system decided, still in its own objects. */
  interface Answer {
    JsonNode read();
  }
}
