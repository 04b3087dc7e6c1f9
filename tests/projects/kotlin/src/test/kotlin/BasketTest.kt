package shop

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test
import shop.money.taxed

// is passed: addsUp
// is failed: throughProductionCode; inlinedIntoTheTest
class BasketTest {
    @Test
    fun addsUp() {
        assertEquals(300, Basket(listOf(100, 200)).net())
    }

    @Test
    fun throughProductionCode() {
        assertEquals(119, Basket(listOf(100)).gross())
    }

    @Test
    fun inlinedIntoTheTest() {
        assertEquals(107, taxed(100) { 7 })
    }
}
