package parcels;

public record Parcel(int grams, int length, int width, int height) {
    static final int CUBIC_CM_PER_GRAM = 5;

    public int billedGrams() {
        int byVolume = length * width * height / CUBIC_CM_PER_GRAM;
        return Math.max(grams, byVolume);
    }
}
