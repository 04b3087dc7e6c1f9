package shop.money

inline fun taxed(net: Int, rate: () -> Int): Int {
    val tax = net * rate() / 10 // ran by throughProductionCode, inlinedIntoTheTest
    return net + tax // ran by throughProductionCode, inlinedIntoTheTest
}
