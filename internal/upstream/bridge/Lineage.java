package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The real RDDs and dependencies of a job. */
final class Lineage {
  /** The ids of the shuffles, in the order in which the input lists them. */
  final List<Integer> shuffleIds = new ArrayList<>();

  private final Release release;
  private final LocalContext local;
  private final List<Handle> rdds = new ArrayList<>();
  private final Map<Integer, Integer> indexById = new HashMap<>();

  Lineage(Release release, LocalContext local, JsonNode descriptions) {
    this.release = release;
    this.local = local;
    descriptions.forEach(this::add);
  }

  Handle last() {
    return rdds.get(rdds.size() - 1);
  }

  /** Returns the place in the input of the RDD with this id of Spark's. */
  int index(int rddId) {
    return indexById.get(rddId);
  }

  private void add(JsonNode description) {
    int partitions = Json.integer(description, "partitions");
    List<Handle> dependencies = new ArrayList<>();
    for (JsonNode parent : description.path("narrow")) {
      // An empty range is narrow whatever the two partition counts.
      dependencies.add(Handle.create("RangeDependency", rdds.get(parent.asInt()), 0, 0, 0));
    }
    for (JsonNode parent : description.path("wide")) {
      Handle shuffle = shuffle(rdds.get(parent.asInt()), partitions);
      shuffleIds.add(shuffle.call("shuffleId").asInt());
      dependencies.add(shuffle);
    }
    Handle rdd =
        Handle.create(
            "rdd.ParallelCollectionRDD",
            local.context,
            Scala.EMPTY_SEQ,
            partitions,
            Scala.EMPTY_MAP,
            Scala.ANY_CLASS);
    rdd.set("deps", Scala.seq(dependencies));
    indexById.put(rdd.call("id").asInt(), rdds.size());
    rdds.add(rdd);
  }

  private Handle shuffle(Handle parent, int partitions) {
    String type = "ShuffleDependency";
    Handle by = Handle.create("HashPartitioner", partitions);
    Handle serializer = local.env.call("serializer");
    Handle none = Scala.NONE;
    Handle any = Scala.ANY_CLASS;
    if (release.isSpark2()) {
      return Handle.create(type, parent, by, serializer, none, none, false, any, any, any);
    }
    Handle writer = Handle.create("shuffle.ShuffleWriteProcessor");
    return Handle.create(type, parent, by, serializer, none, none, false, writer, any, any, any);
  }
}
