id: NOTE-1
date: 2026-03-05
by: owner
work: LIT-1
depth: full
summary: Compare LIT-ode, and row 1.
claims:
  - id: C1
    date: 2026-03-05
    by: owner
    statement: Cushions hold twelve times their dry mass.
    strength: strong
    quote: held twelve times their dry mass
  - id: C2
    date: 2026-03-06
    by: assistant
    statement: Storage recovers within a day.
    strength: weak
    quote: came back within an hour
    rests_on: [C1]
bearings:
  - id: B1
    date: 2026-03-05
    by: owner
    row: 1
    part: P1
    role: owns
    text: Measured here.
    rests_on: [C1]
  - id: B2
    date: 2026-03-06
    by: assistant
    row: 1
    part: P2
    role: precedes
    rests_on: [C2]
errata:
  - id: E1
    date: 2026-03-06
    by: owner
    where: Equation 3
    text: It drops a sign.
corrections:
  - id: K1
    date: 2026-04-10
    by: owner
    target: C1.statement
    kind: error
    was: twenty
    now: twelve
    why: Table 2 gives twelve.
reviews:
  - date: 2026-04-11
    by: assistant
    target: B1
    of: NOTE-1.K1
    why: Twelve times is still storage.
