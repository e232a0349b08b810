package bridge;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;

/** Replaces Scala's generator, so that its shuffle of the workers gives a chosen order. */
final class ScriptedShuffle extends Random {
  private static final long serialVersionUID = 1;

  private transient List<String> first = Collections.emptyList();
  private final transient Supplier<List<String>> unshuffled;
  private transient List<String> current;
  private transient List<String> wanted;
  private final transient Map<String, Integer> positions = new HashMap<>();
  private int unplaced;

  /** Takes a source of the list that is about to be shuffled. */
  ScriptedShuffle(Supplier<List<String>> unshuffled) {
    this.unshuffled = unshuffled;
  }

  /** From now on, shuffles put these ids first and leave the rest in order. */
  void putFirst(List<String> ids) {
    first = ids;
  }

  /** The shuffle fills its last unplaced slot with the element at the index that this returns. */
  @Override
  public int nextInt(int bound) {
    if (unplaced < 2) {
      begin();
    }
    if (bound != unplaced) {
      throw new LinkageError("a draw from " + bound + " in a shuffle of " + unplaced);
    }
    unplaced--;
    int index = positions.get(wanted.get(unplaced));
    Collections.swap(current, index, unplaced);
    positions.put(current.get(index), index);
    return index;
  }

  private void begin() {
    current = unshuffled.get();
    unplaced = current.size();
    positions.clear();
    for (int i = 0; i < unplaced; i++) {
      positions.put(current.get(i), i);
    }
    Set<String> order = new LinkedHashSet<>(first);
    order.retainAll(positions.keySet());
    order.addAll(current);
    wanted = new ArrayList<>(order);
  }
}
