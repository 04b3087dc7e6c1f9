package app;

import static org.testng.Assert.assertEquals;

import org.testng.IRetryAnalyzer;
import org.testng.ITestResult;
import org.testng.annotations.Test;

// is flaky: passesTheSecondTime
public class RetryTest {
    private static int attempts;

    public static class Once implements IRetryAnalyzer {
        @Override
        public boolean retry(ITestResult result) {
            return attempts < 2;
        }
    }

    @Test(retryAnalyzer = Once.class)
    public void passesTheSecondTime() {
        assertEquals(++attempts, 2);
    }
}
