package bridge;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;

/** Stands in for an interface. A method given no answer does nothing if void, else is a fault. */
final class Stub implements InvocationHandler {
  private final Map<String, Function<Object[], Object>> answers = new HashMap<>();

  /** Returns an executor that drops its work, so that no real timer or thread runs. */
  static Handle idleExecutor() {
    Stub executor = new Stub();
    for (String method : new String[] {"schedule", "scheduleWithFixedDelay", "shutdownNow"}) {
      executor.answer(method, args -> null);
    }
    return executor.implement(ScheduledExecutorService.class);
  }

  Stub answer(String method, Function<Object[], Object> answer) {
    answers.put(method, answer);
    return this;
  }

  Stub observe(String method, Consumer<Object[]> observer) {
    return answer(
        method,
        args -> {
          observer.accept(args);
          return null;
        });
  }

  Handle implement(String interfaceName) {
    return implement(Members.of(interfaceName).type);
  }

  private Handle implement(Class<?> type) {
    return Handle.of(
        Proxy.newProxyInstance(Stub.class.getClassLoader(), new Class<?>[] {type}, this));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] args) {
    Function<Object[], Object> answer = answers.get(method.getName());
    if (answer != null) {
      return Handle.unwrap(answer.apply(args));
    }
    if (method.getReturnType() == void.class) {
      return null;
    }
    throw new AbstractMethodError("no stub for " + method);
  }
}
