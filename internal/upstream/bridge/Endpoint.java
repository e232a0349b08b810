package bridge;

import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.rpc.RpcAddress;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcTimeout;
import scala.concurrent.Future;
import scala.reflect.ClassTag;

/** The far end of an RPC connection, with no network in between. */
final class Endpoint extends RpcEndpointRef {
  private static final long serialVersionUID = 1;
  private static final SparkConf CONF = Spark.conf().as(SparkConf.class);

  private final transient RpcAddress address;
  private final transient Consumer<Handle> inbox;
  private final transient Object answer;

  private Endpoint(String host, int port, Consumer<Handle> inbox, Object answer) {
    super(CONF);
    this.address = Handle.module("rpc.RpcAddress").call("apply", host, port).as(RpcAddress.class);
    this.inbox = inbox;
    this.answer = answer;
  }

  /** Returns an endpoint that hands the messages sent to it to an inbox. */
  static Endpoint receiving(String host, int port, Consumer<Handle> inbox) {
    return new Endpoint(host, port, inbox, null);
  }

  /** Returns an endpoint that gives one answer to every question. */
  static Endpoint answering(Object answer) {
    return new Endpoint(Spark.LOOPBACK, 1, message -> {}, answer);
  }

  @Override
  public RpcAddress address() {
    return address;
  }

  @Override
  public String name() {
    return "endpoint";
  }

  @Override
  public void send(Object message) {
    inbox.accept(Handle.of(message));
  }

  @Override
  @SuppressWarnings("unchecked") // Whoever chose the answer knows the type that Spark asks for.
  public <T> Future<T> ask(Object message, RpcTimeout timeout, ClassTag<T> type) {
    return scala.concurrent.Future$.MODULE$.successful((T) answer);
  }
}
