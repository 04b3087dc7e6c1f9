Feature: Lifts
  Scenario Outline: Crowds
    Then the lift takes <people> people, i.e. up/down
    Examples:
      | people |
      | 2      |
      | 6      |
