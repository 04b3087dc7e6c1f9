package vault;

import static org.testng.Assert.assertTrue;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class DoorTest {
    @Test
    public void quotesWhatOnlyItsJvmKnows() {
        System.setProperty("late.clientSecret", "made-up-while-running");
        try {
            Door.open(System.getenv("FORK_PASSWORD") + " " + System.getProperty("api.token") + " "
                    + System.getProperty("late.clientSecret") + " " + System.getProperty("renamed", "***"), false);
        } finally {
            System.clearProperty("late.clientSecret");
        }
    }

    @Test
    public void quotesEachCase() throws IOException {
        Exception failure = new Exception(new String(Files.readAllBytes(Paths.get(System.getProperty("cases"))), "UTF-8"));
        failure.addSuppressed(new Exception(System.getenv("FORK_PASSWORD")));
        throw new IOException("see the cause", failure);
    }

    @Test
    public void quotesAcrossTheCut() {
        Door.open(new String(new char[8175]).replace('\0', '-') + System.getenv("FORK_PASSWORD"), false);
    }

    @DataProvider
    public Object[][] keys() {
        return new Object[][] {{System.getenv("FORK_PASSWORD")}, {System.getProperty("api.token")}};
    }

    @Test(dataProvider = "keys")
    public void opens(String key) {
        Door.open(key, key.equals(System.getenv("FORK_PASSWORD")));
    }

    /** It calls the agent itself, since the build tool would copy such a message too. */
    @Test
    public void aHugeMessageIsNotCopied() throws ReflectiveOperationException {
        Exception huge = new Exception("outer", new Exception(new String(new char[60 << 20])));
        Method print = Class.forName("sun.faultline.hook.Traces").getMethod("print", Object.class);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getThreadAllocatedBytes(Thread.currentThread().getId());
        String trace = (String) print.invoke(null, huge);
        assertTrue(threads.getThreadAllocatedBytes(Thread.currentThread().getId()) - before < 5 << 20);
        assertTrue(trace.contains("\nCaused by: java.lang.Exception: \0"));
    }
}
