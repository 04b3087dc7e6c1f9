package app

object Lift {
  def carries(people: Int): Boolean =
    if (people > 4) {
      refuse() // ran by A lift takes a crowd
    } else {
      true
    }

  private def refuse(): Boolean = false
}
