package app;

import static org.testng.Assert.assertEquals;

import org.testng.SkipException;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

// is passed: plain; rows[1]
// is failed: rows[2]
// is skipped: skips
public class StagesTest {
    @BeforeClass
    public void prepareOnce() {
        Stages.once();
    }

    @BeforeMethod
    public void prepareEach() {
        Stages.each();
    }

    @Test
    public void plain() {
    }

    @DataProvider
    public Object[][] values() {
        return new Object[][] {{1}, {2}};
    }

    @Test(dataProvider = "values")
    public void rows(int value) {
        assertEquals(Stages.add(value), value);
    }

    @Test
    public void skips() {
        throw new SkipException("not today");
    }
}
