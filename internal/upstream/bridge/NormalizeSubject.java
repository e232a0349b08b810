package bridge;

import com.fasterxml.jackson.databind.JsonNode;

/** Hadoop's ResourceCalculator.normalize. */
final class NormalizeSubject implements Subject {
  NormalizeSubject(Release release) {}

  @Override
  public Call prepare(JsonNode input) {
    Handle calculator = Yarn.calculator(input);
    Handle request = Yarn.resource(input, "request");
    Handle minimum = Yarn.resource(input, "minimum");
    Handle maximum = Yarn.resource(input, "maximum");
    Handle increment = Yarn.resource(input, "increment", minimum);
    return () -> {
      Handle granted = calculator.call("normalize", request, minimum, maximum, increment);
      return () -> Yarn.toJson(granted);
    };
  }
}
