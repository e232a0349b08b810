package bridge;

import java.util.function.Supplier;
import org.apache.spark.SparkException;

/** Spark rejected an input. Nothing else becomes an error reply. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private Refusal(Throwable reason) {
    super(reason.toString(), reason, false, false);
  }

  /**
   * Makes calls in which Spark checks its input. Only an exception that came out of Spark's code,
   * and is of a type that Spark rejects input with, counts as a refusal.
   */
  static <T> T possibleIn(Supplier<T> calls) {
    try {
      return calls.get();
    } catch (Handle.Thrown thrown) {
      Throwable reason = thrown.getCause();
      if (reason instanceof IllegalArgumentException || reason instanceof SparkException) {
        throw new Refusal(reason);
      }
      throw thrown;
    }
  }
}
