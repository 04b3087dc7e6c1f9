package app

import org.scalatest.funspec.AnyFunSpec

// is passed: A lift takes a pair
// is failed: A lift takes a crowd
// is skipped: A lift is pending; A lift is cancelled; A lift is ignored
class LiftSpec extends AnyFunSpec {
  describe("A lift") {
    it("is pending")(pending)
    it("takes a pair")(assert(Lift.carries(2)))
    it("is cancelled")(cancel())
    it("takes a crowd")(assert(Lift.carries(6)))
    ignore("is ignored")(succeed)
  }
}
