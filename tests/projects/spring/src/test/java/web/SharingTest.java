package web;

import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;

// is passed: sharesTheContext
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = "server.address=127.0.0.1")
class SharingTest {
    @Test
    void sharesTheContext() {
    }
}
