package inn;

public class Till {
    private String apiToken;

    public int logIn(String user) {
        apiToken = "made-up-for-" + user.trim();
        return apiToken.length();
    }
}
