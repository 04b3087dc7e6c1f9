package league

const val WIN_POINTS = 3

data class Match(val home: String, val away: String, val homeGoals: Int, val awayGoals: Int) {
    fun margin(team: String): Int = if (team == home) homeGoals - awayGoals else awayGoals - homeGoals
}

fun parseMatch(line: String): Match {
    val (home, score, away) = line.split(" ")
    val (homeGoals, awayGoals) = score.split(":").map { it.toInt() }
    return Match(home, away, homeGoals, awayGoals)
}
