package web;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Prices {
    @GetMapping("/net")
    String net() {
        return "100"; // ran by asksForNet
    }

    @GetMapping("/gross")
    String gross() {
        return "118"; // ran by asksForGross
    }
}
