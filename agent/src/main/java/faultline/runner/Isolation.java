package faultline.runner;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/**
 * Gives each trial in a warm JVM the project's classes anew, and the JDK's defaults as they were at the start.
 *
 * <p>Libraries stay loaded, which is what makes a trial quick. What they remember can leak into the next trial, so
 * the binary checks each result in a fresh JVM.
 */
final class Isolation {
    private final URL[] folders;
    private final Properties properties;
    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();
    private ClassLoader loader;

    Isolation(Request setUp) throws IOException {
        for (String property : setUp.all("property")) {
            String[] parts = property.split("=", 2);
            System.setProperty(parts[0], parts[1]);
        }
        properties = (Properties) System.getProperties().clone();
        folders = new URL[setUp.all("reloaded").size()];
        for (int at = 0; at < folders.length; at++) {
            // A folder that only some versions have must still be read as a folder.
            String address = new File(setUp.all("reloaded").get(at)).toURI().toString();
            folders[at] = URI.create(address.endsWith("/") ? address : address + "/").toURL();
        }
    }

    ClassLoader loader() {
        return loader;
    }

    void renew() {
        if (loader != null) {
            closeSpringContexts();
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
            Channel.silenceStreams();
        }
        loader = folders.length == 0 ? ClassLoader.getSystemClassLoader() : new ProjectLoader(folders);
    }

    /** Spring would keep each trial's application running, with its ports, threads and in-memory database. */
    private static void closeSpringContexts() {
        try {
            String holder = "org.springframework.test.context.cache.DefaultCacheAwareContextLoaderDelegate";
            Object cache = field(Class.forName(holder), null, "defaultContextCache");
            for (Object context : ((Map<?, ?>) field(cache.getClass(), cache, "contextMap")).values()) {
                ((AutoCloseable) context).close();
            }
            cache.getClass().getMethod("reset").invoke(cache);
        } catch (Exception | LinkageError withoutSpring) {
            return;
        }
    }

    private static Object field(Class<?> type, Object owner, String name) throws ReflectiveOperationException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    /** Looks in the project before the libraries, as the class path of a build does. */
    private static final class ProjectLoader extends URLClassLoader {
        static {
            registerAsParallelCapable();
        }

        ProjectLoader(URL[] folders) {
            super(folders, getSystemClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            synchronized (getClassLoadingLock(name)) {
                Class<?> loaded = findLoadedClass(name);
                if (loaded == null && !name.startsWith("java.")
                        && findResource(name.replace('.', '/') + ".class") != null) {
                    loaded = findClass(name);
                }
                return loaded != null ? loaded : getParent().loadClass(name);
            }
        }

        @Override
        public URL getResource(String name) {
            URL own = findResource(name);
            return own != null ? own : getParent().getResource(name);
        }

        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            List<URL> all = new ArrayList<>(Collections.list(findResources(name)));
            all.addAll(Collections.list(getParent().getResources(name)));
            return Collections.enumeration(all);
        }
    }
}
