package faultline.agent.hook;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Calls the getters of frameworks that the agent cannot link against. */
final class Reflect {
    private static final ClassValue<Map<String, Method>> GETTERS = new ClassValue<Map<String, Method>>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private Reflect() {
    }

    static Object get(Object target, String name) throws ReflectiveOperationException {
        Map<String, Method> getters = GETTERS.get(target.getClass());
        Method getter = getters.get(name);
        if (getter == null) {
            getter = declaration(target.getClass(), name);
            if (getter == null) {
                throw new NoSuchMethodException(target.getClass().getName() + "." + name);
            }
            getters.put(name, getter);
        }
        return getter.invoke(target);
    }

    static String text(Object target, String name) throws ReflectiveOperationException {
        Object value = get(target, name);
        return value == null ? "" : value.toString();
    }

    /** The content of the {@link Optional} that the getter returns, or null. */
    static Object optional(Object target, String name) throws ReflectiveOperationException {
        return ((Optional<?>) get(target, name)).orElse(null);
    }

    static boolean is(Object target, String name) throws ReflectiveOperationException {
        return (Boolean) get(target, name);
    }

    static boolean has(Object target, String name) {
        return declaration(target.getClass(), name) != null;
    }

    /** The highest declaration: that is the public API, where the class itself may be hidden in its module. */
    private static Method declaration(Class<?> type, String name) {
        if (type == null) {
            return null;
        }
        Method found = declaration(type.getSuperclass(), name);
        for (Class<?> implemented : type.getInterfaces()) {
            found = found != null ? found : declaration(implemented, name);
        }
        if (found == null && Modifier.isPublic(type.getModifiers())) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == 0
                        && Modifier.isPublic(method.getModifiers())) {
                    return method;
                }
            }
        }
        return found;
    }
}
