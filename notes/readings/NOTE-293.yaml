# yaml-language-server: $schema=../../schemas/note.schema.json
id: NOTE-293
date: 2026-09-29
by: assistant
work: LIT-348
depth: full
tags: [gradient noise]
claims:
  - id: C1
    statement: The progress made in a step goes as 1/(1 + B_noise/B).
    strength: moderate
    basis: derivation
    support: eqs. 2.4–2.8
  - id: C2
    statement: B_simple gives the critical batch size to within about an order of magnitude.
    strength: moderate
    basis: experiment; two generative models on SVHN are about 20 times off (40 against 2, and 200 against 10)
    support: Table 1
    checks:
      - that: 40 / 2 == 200 / 10 == 20
bearings:
  - id: B1
    row: 12
    part: P3
    role: owns
    text: Both the noise scale and the critical batch size are this paper's.
    rests_on: [C1, C2]
  - id: B2
    row: 12
    part: P1
    role: absent
    text: There is no channel in it.
  - id: B3
    row: 12
    part: P4
    role: related
    text: Its law of progress levels off as the batch grows, which log(1 + SNR) never does.
    rests_on: [C1]
