package bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Answers the line protocol with the real Spark and Hadoop on the class path. */
public final class Main {
  private Main() {}

  /** The one argument is the release to behave as: 2.4, 3.5 or 4.1. */
  public static void main(String[] args) {
    OutputStream replies = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));
    System.setOut(System.err);
    Locale.setDefault(Locale.US);
    try {
      serve(new Subjects(Release.named(args[0])), replies);
    } catch (Throwable fault) {
      // A fault of the bridge must never pass for an answer. Whoever shows only the end of
      // standard error should still see the cause, so it comes last.
      fault.printStackTrace();
      System.err.println("bridge: " + rootCause(fault));
      System.exit(1);
    }
    System.exit(0); // Spark's threads would keep the JVM alive.
  }

  private static void serve(Subjects subjects, OutputStream replies) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      replies.write(mapper.writeValueAsBytes(reply(subjects, mapper.readTree(line))));
      replies.write('\n');
      replies.flush();
    }
  }

  private static JsonNode reply(Subjects subjects, JsonNode request) {
    JsonNode input = Json.required(request, "input");
    Subject subject = subjects.find(Json.text(request, "subject"), input);
    if (subject == null) {
      return Json.object().put("unsupported", true);
    }
    // Only this module's benchmarks send this key.
    if (request.has("benchmark_ms")) {
      return Stopwatch.measure(subject, input, Json.integer(request, "benchmark_ms"));
    }
    try {
      return Json.object().set("output", subject.prepare(input).run().read());
    } catch (Refusal refusal) {
      return Json.object().put("error", refusal.getMessage());
    }
  }

  private static Throwable rootCause(Throwable fault) {
    return fault.getCause() == null ? fault : rootCause(fault.getCause());
  }
}
