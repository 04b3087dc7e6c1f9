package league

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

class MatchTest {
    @Test
    fun `reads a result`() {
        assertEquals(Match("Ash", "Elm", 2, 0), parseMatch("Ash 2:0 Elm"))
    }

    @Test
    fun `the loser has a negative margin`() {
        assertEquals(-2, Match("Ash", "Elm", 3, 1).margin("Elm"))
    }
}
