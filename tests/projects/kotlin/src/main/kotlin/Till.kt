package shop

import kotlinx.coroutines.flow.asFlow
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.toList

suspend fun doubled(prices: List<Int>): List<Int> {
    val flow = prices.asFlow().map {
        it * 2 // ran by flows*2
    }
    return flow.toList()
}
