package parcels;

import static org.testng.Assert.assertEquals;
import static org.testng.Assert.assertFalse;
import static org.testng.Assert.assertTrue;

import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

public class VanTest {
    private Van van;

    @BeforeMethod
    public void emptyVan() {
        van = new Van(5000);
    }

    @Test
    public void fillsToTheLimit() {
        assertTrue(van.add(new Parcel(5000, 1, 1, 1)));
        assertEquals(van.count(), 1);
    }

    @Test
    public void refusesWhatNoLongerFits() {
        van.add(new Parcel(3000, 1, 1, 1));
        assertFalse(van.add(new Parcel(3000, 1, 1, 1)));
    }
}
