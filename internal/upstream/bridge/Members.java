package bridge;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The members of one class, private ones included, looked up once by their names in Scala. What is
 * missing raises a LinkageError, which Spark's handlers of non-fatal errors do not swallow.
 */
final class Members {
  private static final Map<String, Members> BY_NAME = new HashMap<>();
  private static final Map<Class<?>, Members> BY_CLASS = new HashMap<>();

  final Class<?> type;
  private final Map<String, List<Method>> methods = new HashMap<>();
  private final Map<String, Field> fields = new HashMap<>();
  private List<Field> instanceFields;
  private List<Constructor<?>> constructors;

  private Members(Class<?> type) {
    this.type = type;
  }

  static Members of(Class<?> type) {
    return BY_CLASS.computeIfAbsent(type, Members::new);
  }

  /** Takes a full class name, or one relative to org.apache.spark. */
  static Members of(String className) {
    return BY_NAME.computeIfAbsent(className, Members::load);
  }

  static boolean isInstalled(String className) {
    return ClassLoader.getSystemResource(qualify(className).replace('.', '/') + ".class") != null;
  }

  private static Members load(String className) {
    try {
      return of(Class.forName(qualify(className)));
    } catch (ClassNotFoundException e) {
      throw new NoClassDefFoundError(qualify(className));
    }
  }

  private static String qualify(String className) {
    return className.matches("(org|io|com|scala|bridge)\\..*")
        ? className
        : "org.apache.spark." + className;
  }

  /** Returns the constructors, those with the fewest parameters first. */
  List<Constructor<?>> constructors() {
    if (constructors == null) {
      constructors = Arrays.asList(type.getDeclaredConstructors());
      constructors.forEach(constructor -> constructor.setAccessible(true));
      constructors.sort(Comparator.comparingInt(Constructor::getParameterCount));
    }
    return constructors;
  }

  /** Returns the overloads of a method, those with the fewest parameters first. */
  List<Method> methods(String name) {
    return methods.computeIfAbsent(name, this::findMethods);
  }

  private List<Method> findMethods(String name) {
    Set<Method> all = new LinkedHashSet<>(Arrays.asList(type.getMethods()));
    for (Class<?> c = type; c != null && c != Object.class; c = c.getSuperclass()) {
      all.addAll(Arrays.asList(c.getDeclaredMethods()));
    }
    List<Method> found = new ArrayList<>(all);
    found.removeIf(method -> !isNamed(method.getName(), name));
    // The JDK's own classes are closed, and only their public methods are needed.
    if (type.getClassLoader() != null) {
      found.forEach(method -> method.setAccessible(true));
    }
    found.sort(Comparator.comparingInt(Method::getParameterCount));
    return found;
  }

  Field field(String name) {
    return fields.computeIfAbsent(name, this::findField);
  }

  private Field findField(String name) {
    for (Class<?> c = type; c != null; c = c.getSuperclass()) {
      for (Field field : c.getDeclaredFields()) {
        if (isNamed(field.getName(), name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    throw new NoSuchFieldError(type.getName() + "." + name);
  }

  List<Field> instanceFields() {
    if (instanceFields == null) {
      instanceFields = new ArrayList<>();
      for (Class<?> c = type; c != null; c = c.getSuperclass()) {
        instanceFields.addAll(Arrays.asList(c.getDeclaredFields()));
      }
      instanceFields.removeIf(field -> Modifier.isStatic(field.getModifiers()));
      instanceFields.forEach(field -> field.setAccessible(true));
    }
    return instanceFields;
  }

  /** Scala prefixes some private names with their class's, and which ones varies by release. */
  private static boolean isNamed(String compiled, String name) {
    return compiled.equals(name) || compiled.endsWith("$$" + name);
  }
}
