package bridge;

import com.fasterxml.jackson.databind.JsonNode;

/** YARN's resources and calculators. */
final class Yarn {
  static final String PACKAGE = "org.apache.hadoop.yarn.";

  private Yarn() {}

  static Handle calculator(JsonNode input) {
    boolean dominant = input.path("calculator").asText().equals("dominant");
    String name = dominant ? "DominantResourceCalculator" : "DefaultResourceCalculator";
    return Handle.create(PACKAGE + "util.resource." + name);
  }

  static Handle resource(int memory, int vcores) {
    return Handle.statics(PACKAGE + "api.records.Resource").call("newInstance", memory, vcores);
  }

  static Handle resource(JsonNode input, String key) {
    JsonNode resource = Json.required(input, key);
    return resource(Json.integer(resource, "memory_mb"), Json.integer(resource, "vcores"));
  }

  static Handle resource(JsonNode input, String key, Handle whenAbsent) {
    return input.has(key) ? resource(input, key) : whenAbsent;
  }

  static long memory(Handle resource) {
    // Hadoop 2.8 widened memory to 64 bits, under a new name.
    String getter = resource.responds("getMemorySize") ? "getMemorySize" : "getMemory";
    return resource.call(getter).asLong();
  }

  static JsonNode toJson(Handle resource) {
    return Json.object()
        .put("memory_mb", memory(resource))
        .put("vcores", resource.call("getVirtualCores").asInt());
  }
}
