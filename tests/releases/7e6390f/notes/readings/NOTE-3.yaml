id: NOTE-3
date: 2026-03-11
by: owner
work: LIT-3
depth: partial
claims:
  - id: C1
    date: 2026-03-11
    by: owner
    statement: Ferns do hold water.
    strength: moderate
    disputes: [NOTE-2.C1]
bearings:
  - id: B1
    date: 2026-03-11
    by: owner
    row: 2
    role: contradicts
    rests_on: [C1]
