package parcels;

import java.util.Set;

public enum Zone {
    HOME(400, 50),
    NEAR(700, 120),
    FAR(1500, 400);

    private static final Set<String> NEIGHBOURS = Set.of("BE", "DE", "LU", "NL");

    final int base;
    final int perKilo;

    Zone(int base, int perKilo) {
        this.base = base;
        this.perKilo = perKilo;
    }

    public static Zone of(String country) {
        if (country.equals(System.getProperty("parcels.home"))) {
            return HOME;
        }
        return NEIGHBOURS.contains(country) ? NEAR : FAR;
    }
}
