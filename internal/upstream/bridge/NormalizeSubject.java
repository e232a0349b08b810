package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.util.resource.ResourceCalculator;

/** Hadoop's ResourceCalculator.normalize. */
final class NormalizeSubject implements Subject {
  /** Keeps the compiler from dropping a timed call. */
  private Resource granted;

  NormalizeSubject(Release release) {}

  @Override
  public Call prepare(JsonNode input) {
    ResourceCalculator calculator = Yarn.calculator(input).as(ResourceCalculator.class);
    Resource request = Yarn.resource(input, "request").as(Resource.class);
    Resource minimum = Yarn.resource(input, "minimum").as(Resource.class);
    Resource maximum = Yarn.resource(input, "maximum").as(Resource.class);
    Resource increment = Yarn.resource(input, "increment", Handle.of(minimum)).as(Resource.class);
    return new Stopwatch.Repeatable() {
      @Override
      public void repeat(int times) {
        for (int i = 0; i < times; i++) {
          granted = calculator.normalize(request, minimum, maximum, increment);
        }
      }

      @Override
      public Answer run() {
        repeat(1);
        return () -> Yarn.toJson(Handle.of(granted));
      }
    };
  }
}
