id: NOTE-1
date: 2026-03-05
by: you
work: LIT-1
depth: full
summary: Weighs soaked cushions in the laboratory. Nothing on roofs, or on recovery after a drought.
claims:
  # This statement misreads its quotation on purpose. Correct it, and see what goes stale.
  - id: C1
    statement: A cushion holds twenty times its dry mass in water.
    strength: strong
    support: p. 2
    quote: A soaked cushion holds twelve times its dry mass in water.
  - id: C2
    statement: Most of the water lies between the shoots.
    strength: moderate
    support: p. 2
    quote: Four fifths of the water is held between the shoots, by capillary action.
  - id: C3
    statement: A kilogram of dry moss on a roof could hold twenty litres of rain.
    strength: weak
    own: true
    rests_on: [C1]
bearings:
  - id: B1
    row: 1
    part: P1
    role: owns
    text: The store is measured here.
    rests_on: [C1]
  - id: B2
    row: 1
    part: P3
    role: absent
  - id: B3
    row: 2
    part: P2
    role: absent
