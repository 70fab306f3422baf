# yaml-language-server: $schema=../../schemas/note.schema.json
id: NOTE-310
date: 2026-09-29
by: assistant
work: LIT-360
depth: partial
tags: [thermodynamics]
claims:
  - id: C1
    statement: A step has a thermodynamic cost only if it is logically irreversible.
    strength: moderate
  - id: C2
    statement: That cost is an increase of entropy, which need not take the form of heat.
    strength: moderate
bearings:
  - id: B1
    row: 13
    part: P1
    role: owns
    text: It states the cost of erasure, as the principle of LIT-328.
    rests_on: [C1]
  - id: B2
    row: 13
    part: P3
    role: contradicts
    text: A reversible judgment is free, and an irreversible one may be paid for without heat.
    rests_on: [C1, C2]
