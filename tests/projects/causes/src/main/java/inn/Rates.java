package inn;

public interface Rates {
    int NIGHT = 90;
    int DEPOSIT = 50;
    int COT = 15;
}
