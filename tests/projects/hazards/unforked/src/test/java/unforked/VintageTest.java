package unforked;

import org.junit.Test;

// is passed: onVintage
public class VintageTest {
    private final boolean isMaven = Inside.isMaven();

    @Test
    public void onVintage() {
        org.junit.Assert.assertTrue(isMaven);
    }
}
