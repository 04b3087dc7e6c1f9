package parcels;

import java.util.ArrayList;
import java.util.List;

public class Van {
    private final List<Parcel> load = new ArrayList<>();
    private int free;

    public Van(int grams) {
        free = grams;
    }

    public boolean add(Parcel parcel) {
        if (parcel.grams() > free) {
            return false;
        }
        load.add(parcel);
        free -= parcel.grams();
        return true;
    }

    public int count() {
        return load.size();
    }
}
