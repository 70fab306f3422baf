id: NOTE-2
date: 2026-03-07
by: assistant
work: LIT-ode
depth: skim
claims:
  - id: C1
    date: 2026-03-07
    by: assistant
    statement: Ferns hold no water.
    strength: assertion
bearings:
  - id: B1
    date: 2026-03-07
    by: assistant
    row: 1
    part: P1
    role: absent
    rests_on: [C1]
signoffs:
  - date: 2026-03-08
    by: owner
    of: [C1]
