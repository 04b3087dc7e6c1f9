package lending;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class LendingApplication {
    public static void main(String[] args) {
        SpringApplication.run(LendingApplication.class, args);
    }

    @Bean
    FinePolicy finePolicy(
            @Value("${lending.loan-days}") int loanDays, @Value("${lending.fine-cents-per-day}") int centsPerDay) {
        return new FinePolicy(loanDays, centsPerDay);
    }
}
