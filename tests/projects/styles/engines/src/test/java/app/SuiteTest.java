package app;

import org.junit.platform.suite.api.SelectClasses;
import org.junit.platform.suite.api.SelectClasspathResource;
import org.junit.platform.suite.api.Suite;

// is passed: asksTheSharedThread; staysOnItsThread; Lifts > Crowds > Examples > Example #1.1
// is failed: Lifts > Crowds > Examples > Example #1.2
@Suite
@SelectClasses(Member.class)
@SelectClasspathResource("app/lifts.feature")
class SuiteTest {
}
