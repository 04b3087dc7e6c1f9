package web;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

@Configuration
public class Rates {
    @Bean
    @Profile("!broken")
    Integer rate() {
        return 18; // ran by asksForNet, asksForGross, sharesTheContext
    }

    @Bean
    @Profile("broken")
    Integer brokenRate() {
        return Integer.valueOf("19%"); // ran by triesToLoad, isRefusedAnotherTry
    }
}
