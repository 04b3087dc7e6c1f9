package inn;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.FileWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test does something, and then fails if the price of a cot is wrong. */
class WorldTest {
    private final Path home = Paths.get(System.getProperty("user.home"));
    private final InetSocketAddress server =
            new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.getInteger("port"));

    @AfterEach
    void check() {
        assertEquals(15, new Bill().cots(1));
    }

    @Test
    void appendsAtHome() throws Exception {
        try (Writer log = new FileWriter(home.resolve("stream.log").toFile(), true)) {
            log.write("x");
        }
    }

    @Test
    void appendsAtHomeWithFiles() throws Exception {
        Files.writeString(home.resolve("files.log"), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    @Test
    void startsAProcess() throws Exception {
        new ProcessBuilder("sh", "-c", "printf x >> process.log").directory(home.toFile()).start().waitFor();
    }

    @Test
    void callsAServer() throws Exception {
        new Socket(server.getAddress(), server.getPort()).close();
    }

    @Test
    void callsAServerWithAChannel() throws Exception {
        SocketChannel.open(server).close();
    }

    @Test
    void staysInside(@TempDir Path temporary) throws Exception {
        Files.writeString(temporary.resolve("note"), "x");
        Files.writeString(Paths.get("target/inside.log"), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        try (ServerSocket own = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Socket(own.getInetAddress(), own.getLocalPort()).close();
        }
    }
}
