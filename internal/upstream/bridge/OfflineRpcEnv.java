package bridge;

import java.nio.channels.ReadableByteChannel;
import org.apache.spark.SparkConf;
import org.apache.spark.rpc.RpcAddress;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.rpc.RpcEnvFileServer;
import scala.Function0;
import scala.concurrent.Future;

/** Gives a Master a reference to itself, and listens on nothing. */
final class OfflineRpcEnv extends RpcEnv {
  private final Endpoint self;

  OfflineRpcEnv(SparkConf conf, Endpoint self) {
    super(conf);
    this.self = self;
  }

  @Override
  public RpcEndpointRef endpointRef(RpcEndpoint endpoint) {
    return self;
  }

  @Override
  public RpcAddress address() {
    return self.address();
  }

  @Override
  public <T> T deserialize(Function0<T> action) {
    return action.apply();
  }

  @Override
  public RpcEndpointRef setupEndpoint(String name, RpcEndpoint endpoint) {
    throw new AbstractMethodError();
  }

  @Override
  public Future<RpcEndpointRef> asyncSetupEndpointRefByURI(String uri) {
    throw new AbstractMethodError();
  }

  @Override
  public RpcEnvFileServer fileServer() {
    throw new AbstractMethodError();
  }

  @Override
  public ReadableByteChannel openChannel(String uri) {
    throw new AbstractMethodError();
  }

  @Override
  public void stop(RpcEndpointRef endpoint) {}

  @Override
  public void shutdown() {}

  @Override
  public void awaitTermination() {}
}
