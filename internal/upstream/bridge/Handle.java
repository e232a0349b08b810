package bridge;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.objenesis.Objenesis;
import org.objenesis.ObjenesisStd;

/**
 * A real object, reached by reflection: most of what the bridge needs is private, and signatures
 * differ between releases. A handle passed as an argument stands for its object, and arguments left
 * off the end take their Scala defaults.
 */
final class Handle {
  private static final Objenesis ALLOCATOR = new ObjenesisStd();

  /** Carries an exception out of the real code, as opposed to a failure to reach that code. */
  static final class Thrown extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Thrown(Executable source, Throwable cause) {
      super("thrown by " + source.getName(), cause);
    }
  }

  private final Object object;
  private Members members;

  private Handle(Object object, Members members) {
    this.object = object;
    this.members = members;
  }

  static Handle of(Object object) {
    return new Handle(unwrap(object), null);
  }

  /** Returns a handle on the static members of a class. */
  static Handle statics(String className) {
    return new Handle(null, Members.of(className));
  }

  /** Returns a Scala {@code object}. */
  static Handle module(String name) {
    return statics(name + "$").get("MODULE$");
  }

  static Handle create(String className, Object... args) {
    Constructor<?> constructor = choose(Members.of(className).constructors(), className, args);
    IntFunction<Handle> defaults = n -> module(className).call("$lessinit$greater$default$" + n);
    try {
      return of(constructor.newInstance(complete(args, constructor, defaults)));
    } catch (ReflectiveOperationException e) {
      throw failure(constructor, e);
    }
  }

  /** Returns an instance on which no constructor has run. */
  static Handle allocate(String className) {
    return of(ALLOCATOR.newInstance(Members.of(className).type));
  }

  static Object unwrap(Object value) {
    return value instanceof Handle ? ((Handle) value).object : value;
  }

  Handle call(String name, Object... args) {
    Method method = choose(members().methods(name), name, args);
    try {
      Object[] all = complete(args, method, n -> call(name + "$default$" + n));
      return of(Stopwatch.invoke(method, object, all));
    } catch (ReflectiveOperationException e) {
      throw failure(method, e);
    }
  }

  boolean responds(String methodName) {
    return !members().methods(methodName).isEmpty();
  }

  Handle get(String fieldName) {
    return get(members().field(fieldName));
  }

  Handle set(String fieldName, Object value) {
    return set(members().field(fieldName), value);
  }

  /** Returns a shallow copy that has mutable Scala collections of its own. */
  Handle copy() {
    Handle copy = of(ALLOCATOR.newInstance(object.getClass()));
    for (Field field : members().instanceFields()) {
      Handle value = get(field);
      boolean mutable =
          value.object != null && field.getType().getName().startsWith("scala.collection.mutable.");
      copy.set(field, mutable ? value.call("clone") : value);
    }
    return copy;
  }

  /** Reports whether the object's class, perhaps a nested one, has this simple name. */
  boolean is(String simpleName) {
    String name = object.getClass().getName();
    int end = name.endsWith("$") ? name.length() - 1 : name.length();
    int start = Math.max(name.lastIndexOf('.'), name.lastIndexOf('$', end - 1)) + 1;
    return end - start == simpleName.length() && name.startsWith(simpleName, start);
  }

  <T> T as(Class<T> type) {
    return type.cast(object);
  }

  int asInt() {
    return Math.toIntExact(asLong());
  }

  long asLong() {
    return ((Number) object).longValue();
  }

  boolean asBoolean() {
    return (Boolean) object;
  }

  String asText() {
    return object.toString();
  }

  /** Returns the elements of a Scala collection or Option, in its own order. */
  List<Handle> elements() {
    List<Handle> elements = new ArrayList<>();
    scala.collection.Iterator<?> iterator = call("iterator").as(scala.collection.Iterator.class);
    while (iterator.hasNext()) {
      elements.add(of(iterator.next()));
    }
    return elements;
  }

  private Members members() {
    if (members == null) {
      members = Members.of(object.getClass());
    }
    return members;
  }

  private Handle get(Field field) {
    try {
      return of(field.get(object));
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }

  private Handle set(Field field, Object value) {
    try {
      field.set(object, unwrap(value));
      return this;
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }

  private static <T extends Executable> T choose(List<T> overloads, String name, Object[] args) {
    for (T overload : overloads) {
      if (overload.getParameterCount() >= args.length && accepts(overload, args)) {
        return overload;
      }
    }
    throw new NoSuchMethodError(name + " with " + args.length + " arguments, among " + overloads);
  }

  private static boolean accepts(Executable overload, Object[] args) {
    Class<?>[] parameters = overload.getParameterTypes();
    for (int i = 0; i < args.length; i++) {
      if (!accepts(parameters[i], unwrap(args[i]))) {
        return false;
      }
    }
    return true;
  }

  private static boolean accepts(Class<?> parameter, Object arg) {
    if (!parameter.isPrimitive()) {
      return arg == null || parameter.isInstance(arg);
    }
    if (arg instanceof Integer) {
      return parameter == int.class || parameter == long.class;
    }
    return MethodType.methodType(parameter).wrap().returnType().isInstance(arg);
  }

  /** Unwraps the arguments and adds the defaults, which Scala numbers from 1. */
  private static Object[] complete(Object[] args, Executable target, IntFunction<Handle> defaults) {
    Object[] all = Arrays.copyOf(args, target.getParameterCount(), Object[].class);
    for (int i = 0; i < all.length; i++) {
      all[i] = unwrap(i < args.length ? args[i] : defaults.apply(i + 1));
    }
    return all;
  }

  private static Thrown failure(Executable target, ReflectiveOperationException e) {
    if (e instanceof InvocationTargetException) {
      return new Thrown(target, e.getCause());
    }
    throw new LinkageError(target.toString(), e);
  }
}
