# Read on the train.
id: NOTE-4
date: 2026-03-05
work: LIT-7
depth: full
sections:
  Key insight: |
    Cushions hold water between shoots.
claims:
  - id: C1
    # From the abstract.
    statement: Cushions hold twelve times their dry mass in water.  # check this
    strength: moderate
    support: Table 2
bearings:
  - id: B1
    row: 12
    part: P1
    role: owns
    text: The mechanism is measured here.
    rests_on: [C1]
corrections:
  - id: K1
    date: 2026-04-10
    target: C1.statement
    kind: error
    was: twenty
    now: twelve
    why: Misread.
