package shop

import shop.money.taxed

class Basket(private val prices: List<Int>) {
    fun net(): Int {
        val positive = prices.filter { it > 0 }
        return positive.sum() // ran by throughProductionCode, addsUp
    }

    fun gross(): Int {
        val net = net() // ran by throughProductionCode
        return taxed(net) { 19 }
    }
}
