package lending;

public class FinePolicy {
    static final int MAX_CENTS = 1000;

    private final int loanDays;
    private final int centsPerDay;

    public FinePolicy(int loanDays, int centsPerDay) {
        this.loanDays = loanDays;
        this.centsPerDay = centsPerDay;
    }

    public int fine(int daysKept) {
        int late = Math.max(0, daysKept - loanDays);
        return Math.min(MAX_CENTS, late * centsPerDay);
    }
}
