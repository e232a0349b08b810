package bridge;

/** A line of Spark, with the line of Hadoop that it ships with. */
enum Release {
  SPARK_2_4("2.4", "2.7"),
  SPARK_3_5("3.5", "3.3"),
  SPARK_4_1("4.1", "3.4");

  final String spark;
  final String hadoop;

  Release(String spark, String hadoop) {
    this.spark = spark;
    this.hadoop = hadoop;
  }

  static Release named(String spark) {
    return valueOf("SPARK_" + spark.replace('.', '_'));
  }

  /** Spark 3 brought resource profiles, and with them most changes of signature. */
  boolean isSpark2() {
    return this == SPARK_2_4;
  }
}
