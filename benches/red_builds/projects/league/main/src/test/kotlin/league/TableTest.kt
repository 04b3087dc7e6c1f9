package league

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

class TableTest {
    private val table = Table(javaClass.getResource("/season.txt")!!.readText().trim().lines().map(::parseMatch))

    @Test
    fun `counts wins and draws`() {
        assertEquals(4, table.points("Ash"))
    }

    @Test
    fun `ranks by points`() {
        assertEquals(listOf("Oak", "Ash", "Elm"), table.ranking())
    }
}
