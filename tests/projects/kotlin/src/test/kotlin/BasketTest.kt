package shop

import kotlinx.coroutines.runBlocking
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test
import shop.money.taxed

// is passed: addsUp; flows
// is failed: throughProductionCode; inlinedIntoTheTest
class BasketTest {
    @Test
    fun addsUp() {
        assertEquals(300, Basket(listOf(100, 200)).net())
    }

    @Test
    fun flows() {
        assertEquals(listOf(2, 4), runBlocking { doubled(listOf(1, 2)) })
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
