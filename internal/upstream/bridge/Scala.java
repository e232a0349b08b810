package bridge;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/** Builds Scala values, and controls hash tables, on Scala 2.11 to 2.13. */
final class Scala {
  static final Handle NONE = option(null);
  static final Handle EMPTY_SEQ = Handle.module("scala.collection.immutable.Nil");
  static final Handle EMPTY_MAP = Handle.module("scala.collection.immutable.Map").call("empty");
  static final Handle ANY_CLASS = Handle.module("scala.reflect.ClassTag").call("AnyRef");

  private static final String NODE = "scala.collection.mutable.HashSet$Node";

  /** Scala 2.13 rewrote its hash tables. */
  private static final boolean NEW_TABLES = Members.isInstalled(NODE);

  private Scala() {}

  static Handle option(Object valueOrNull) {
    return Handle.of(scala.Option.apply(Handle.unwrap(valueOrNull)));
  }

  static Handle seq(Iterable<?> elements) {
    Handle builder = Handle.module("scala.collection.immutable.Vector").call("newBuilder");
    for (Object element : elements) {
      builder.call("$plus$eq", element);
    }
    return builder.call("result");
  }

  static Handle seqOf(Object element) {
    return seq(Arrays.asList(element));
  }

  static Object array(String elementClass, List<Handle> elements) {
    Object array = Array.newInstance(Members.of(elementClass).type, elements.size());
    for (int i = 0; i < elements.size(); i++) {
      Array.set(array, i, Handle.unwrap(elements.get(i)));
    }
    return array;
  }

  /** Makes a mutable hash set or map report a size, since inputs count up to 2^31-1 members. */
  static Handle claimSize(Handle table, int size) {
    return table.set(NEW_TABLES ? "contentSize" : "tableSize", size);
  }

  /**
   * Makes a mutable HashSet yield its elements in the given order, and returns the action that
   * undoes this. Until then the set may only be iterated.
   */
  static Runnable pinOrder(Handle set, List<Handle> elements) {
    Handle hashed = set.get("table");
    Class<?> slot = NEW_TABLES ? Members.of(NODE).type : Object.class;
    Object[] ordered = (Object[]) Array.newInstance(slot, elements.size() + 1);
    for (int i = 0; i < elements.size(); i++) {
      Handle element = elements.get(i);
      ordered[i] = Handle.unwrap(NEW_TABLES ? Handle.create(NODE, element, 0, null) : element);
    }
    set.set("table", ordered);
    return () -> set.set("table", hashed);
  }

  /**
   * Makes an empty mutable HashSet of Scala 2.11 or 2.12 keep insertion order. In a table of 2^k+1
   * slots every element hashes to the first, and removal closes gaps while under half are in use.
   */
  static void keepOldestFirst(Handle set, int capacity) {
    int slots = 4 * Integer.highestOneBit(capacity + 1) + 1;
    set.set("table", new Object[slots]).set("threshold", Integer.MAX_VALUE);
  }

  /** Makes an empty mutable HashMap of Scala 2.11 or 2.12 one chain, with the newest key first. */
  static void keepNewestFirst(Handle map) {
    Object bucket = Array.newInstance(Members.of("scala.collection.mutable.HashEntry").type, 1);
    map.set("table", bucket).set("threshold", Integer.MAX_VALUE);
  }
}
