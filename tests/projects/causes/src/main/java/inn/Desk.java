package inn;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

public class Desk {
    public static String language = "en";

    public static String setting(String name) throws IOException {
        Properties settings = new Properties();
        try (InputStream in = Desk.class.getResourceAsStream("/inn.properties")) {
            settings.load(in);
        }
        return settings.getProperty(name);
    }
}
