package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Reads required keys without silent zeros, and starts outputs. */
final class Json {
  private Json() {}

  static JsonNode required(JsonNode object, String key) {
    if (!object.hasNonNull(key)) {
      throw new IllegalStateException("the request lacks \"" + key + "\"");
    }
    return object.get(key);
  }

  static int integer(JsonNode object, String key) {
    JsonNode value = required(object, key);
    if (!value.isInt()) {
      throw new IllegalStateException("\"" + key + "\" is not a 32-bit integer: " + value);
    }
    return value.intValue();
  }

  /** Returns null if the key is absent. */
  static Integer optionalInteger(JsonNode object, String key) {
    return object.has(key) ? Integer.valueOf(integer(object, key)) : null;
  }

  static String text(JsonNode object, String key) {
    return required(object, key).asText();
  }

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  static ArrayNode array(Iterable<Integer> numbers) {
    ArrayNode array = array();
    numbers.forEach(array::add);
    return array;
  }
}
