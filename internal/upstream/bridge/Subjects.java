package bridge;

import static bridge.Release.SPARK_2_4;
import static bridge.Release.SPARK_3_5;
import static bridge.Release.SPARK_4_1;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The table of subjects. Each is loaded by name on first use, so that one whose classes are missing
 * or changed leaves the others working.
 */
final class Subjects {
  private static final String CORE = "SparkContext";
  private static final String HADOOP = "org.apache.hadoop.yarn.util.resource.ResourceCalculator";
  private static final String YARN = "deploy.yarn.Client";
  private static final String KUBERNETES = "deploy.k8s.KubernetesConf";
  private static final String MESOS = "scheduler.cluster.mesos.MesosClusterManager";

  private final Release release;
  private final Map<String, String> classNames = new HashMap<>();
  private final Map<String, Subject> loaded = new HashMap<>();

  Subjects(Release release) {
    this.release = release;
    add("assign", "AssignSubject", CORE, Release.values());
    add("target", "TargetSubject", CORE, Release.values());
    add("normalize", "NormalizeSubject", HADOOP, Release.values());
    add("container", "ContainerSubject", YARN, Release.values());
    add("pod", "PodSubject", KUBERNETES, SPARK_3_5, SPARK_4_1);
    add("backend", "BackendSubject", MESOS, SPARK_2_4);
    add("dynamic", "DynamicSubject", CORE, Release.values());
    add("master", "MasterSubject", CORE, Release.values());
    add("stages", "StagesSubject", CORE, Release.values());
    add("taskset", "TaskSetSubject", CORE, Release.values());
  }

  private void add(String subject, String className, String module, Release... releases) {
    List<Release> covered = Arrays.asList(releases);
    if (covered.contains(release) && Members.isInstalled(module)) {
      classNames.put(subject, "bridge." + className);
    }
  }

  /** Returns the subject that answers this input, or null if this Spark does not cover it. */
  Subject find(String subject, JsonNode input) {
    if (!classNames.containsKey(subject) || !isForThisRelease(subject, input)) {
      return null;
    }
    return loaded.computeIfAbsent(subject, this::load);
  }

  private boolean isForThisRelease(String subject, JsonNode input) {
    switch (subject) {
      case "assign":
        return true;
      case "normalize":
        return input.path("hadoop").asText(SPARK_4_1.hadoop).equals(release.hadoop);
      default:
        return input.path("spark").asText(SPARK_4_1.spark).equals(release.spark);
    }
  }

  private Subject load(String subject) {
    String className = classNames.get(subject);
    if (!Members.isInstalled(className)) {
      throw new LinkageError(
          "the part for " + subject + " does not compile against this Spark, whose classes have"
              + " changed; name the other subjects, or upgrade verify");
    }
    return Handle.create(className, release).as(Subject.class);
  }
}
