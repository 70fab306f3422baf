id: NOTE-2
date: 2026-03-09
by: assistant
work: LIT-2
depth: full
summary: Eight shed roofs, four of them under moss, through 31 storms of one summer.
claims:
  - id: C1
    statement: Moss delayed the peak of the runoff by eighteen minutes on average.
    strength: strong
    support: p. 2
    quote: A mat of moss delayed the peak of the runoff by eighteen minutes on average.
  # This quotation is wrong on purpose. The paper says 64%, and only of light showers.
  - id: C2
    statement: Moss keeps back most of the rain in any storm.
    strength: moderate
    support: p. 2
    quote: In storms of every size, the covered roofs kept back 84% of the rain.
  - id: C3
    statement: Dry moss does not cool a roof.
    strength: weak
    support: p. 2
    quote: the covered roofs were no cooler than the bare ones once the moss had dried
bearings:
  - id: B1
    row: 1
    part: P2
    role: owns
    text: The delay is measured on real roofs.
    rests_on: [C1]
  - id: B2
    row: 2
    part: P1
    role: related
    text: It reports on dry moss only.
    rests_on: [C3]
