package league

class Table(private val matches: List<Match>) {
    private fun of(team: String) = matches.filter { team == it.home || team == it.away }

    fun points(team: String): Int = of(team).sumOf { match ->
        val margin = match.margin(team)
        when {
            margin > 0 -> WIN_POINTS
            margin == 0 -> 1
            else -> 0
        }
    }

    fun ranking(): List<String> {
        val teams = matches.flatMap { listOf(it.home, it.away) }.distinct()
        return teams.sortedByDescending { points(it) }
    }
}
