package web;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.InputStream;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;

// is passed: asksForNet
// is failed: asksForGross
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = "server.address=127.0.0.1")
class PricesTest {
    @Value("${local.server.port}")
    int port;

    @Test
    void asksForNet() throws Exception {
        assertEquals("100", get("/net"));
    }

    @Test
    void asksForGross() throws Exception {
        assertEquals("119", get("/gross"));
    }

    private String get(String path) throws Exception {
        try (InputStream body = URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
            return new String(body.readAllBytes());
        }
    }
}
