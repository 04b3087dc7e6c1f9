package app;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.cucumber.java.en.Then;

public class Steps {
    @Then("^the lift takes (\\d+) people, i.e. up/down$")
    public void takes(int people) {
        assertTrue(Lift.carries(people));
    }
}
