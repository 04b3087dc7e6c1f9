package parcels;

import static org.testng.Assert.assertEquals;

import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class TariffTest {
    private final Tariff tariff = new Tariff();

    @DataProvider
    Object[][] abroad() {
        return new Object[][] {{"BE", 1000, 820}, {"DE", 1001, 940}, {"JP", 2500, 2700}};
    }

    @Test(dataProvider = "abroad")
    public void pricesByZoneAndWeight(String country, int grams, int cents) {
        assertEquals(tariff.price(new Parcel(grams, 10, 10, 10), country), cents);
    }

    @Test
    public void pricesBulkyParcelsByVolume() {
        assertEquals(tariff.price(new Parcel(300, 50, 40, 10), "BE"), 1180);
    }

    @Test
    public void staysCheapAtHome() {
        assertEquals(tariff.price(new Parcel(500, 10, 10, 10), "NL"), 450);
    }
}
