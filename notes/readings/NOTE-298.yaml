# yaml-language-server: $schema=../../schemas/note.schema.json
id: NOTE-298
date: 2026-09-29
by: assistant
work: LIT-324
depth: partial
tags: [gradient noise]
claims:
  - id: C1
    statement: Signal dominates the gradient in a first phase of training, and noise in a second.
    strength: moderate
bearings:
  - id: B1
    row: 12
    part: P3
    role: precedes
    text: An earlier account of training by the gradient's signal-to-noise ratio.
    rests_on: [C1]
