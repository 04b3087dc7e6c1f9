package parcels;

public class Tariff {
    public int price(Parcel parcel, String country) {
        Zone zone = Zone.of(country);
        int kilos = (parcel.billedGrams() + 999) / 1000;
        return zone.base + kilos * zone.perKilo;
    }
}
