package lending;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FinePolicyTest {
    @ParameterizedTest
    @CsvSource({"3, 0", "14, 0", "15, 10", "400, 1000"})
    void chargesForLateDays(int days, int cents) {
        assertThat(new FinePolicy(14, 10).fine(days)).isEqualTo(cents);
    }
}
