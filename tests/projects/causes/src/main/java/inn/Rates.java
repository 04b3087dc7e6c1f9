package inn;

public interface Rates {
    int NIGHT = 90;
    int COT = 15;
}
