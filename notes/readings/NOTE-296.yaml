# yaml-language-server: $schema=../../schemas/note.schema.json
id: NOTE-296
date: 2026-09-29
by: assistant
work: LIT-308
depth: partial
tags: [thermodynamics]
claims:
  - id: C1
    statement: Entropy production bounds the information that is learned.
    strength: moderate
bearings:
  - id: B1
    row: 13
    part: P2
    role: owns
    text: This is the efficiency bound.
    rests_on: [C1]
  - id: B2
    row: 13
    part: P3
    role: absent
    text: It sets no least heat for a single judgment.
