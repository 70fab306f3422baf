# yaml-language-server: $schema=../../schemas/note.schema.json
id: NOTE-780
date: 2026-10-14
by: assistant
work: LIT-236
depth: full
tags: [generalization, compression]
claims:
  - id: C1
    statement: |
      The expected generalisation error is at most √(2σ²·R/n) + ε, where R is the least information held by any
      surrogate output within ε of the real one.
    strength: strong
    basis: proof
    support: Theorem 4
  - id: C2
    statement: At ε = 0 this is the bound of LIT-347.
    strength: strong
    basis: proof
    support: Corollary 5
    rests_on: [C1, NOTE-306.C1]
bearings:
  - id: B1
    row: 12
    part: P4
    role: absent
    text: Every rate in it is a rate of the final output. Nothing is said of single steps, or of a trajectory.
    rests_on: [C1]
errata:
  - id: E1
    where: p. 11
    text: The Gaussian example uses squared distortion in one place and unsquared in another.
