# yaml-language-server: $schema=../../schemas/note.schema.json
id: NOTE-308
date: 2026-09-29
by: assistant
work: LIT-356
depth: full
tags: [generalization, information theory]
summary: The source of the information bound on bias, and of the sum over steps that LIT-347 takes up.
claims:
  - id: C1
    statement: The bias from choosing a statistic adaptively is at most σ√(2·I(T;φ)).
    strength: strong
    basis: proof
    support: Proposition 1
  - id: C2
    statement: Over a series of adaptive steps, the information used is at most the sum of each step's.
    strength: strong
    basis: proof
    support: Lemma 1
  - id: C3
    statement: A single answer with Gaussian noise carries ½·log(1 + SNR).
    strength: strong
    basis: proof
    support: Lemma 2
bearings:
  - id: B1
    row: 12
    part: P2
    role: owns
    text: The sum over steps is here first. Eq. (36) of LIT-347 derives from it.
    rests_on: [C2]
  - id: B2
    row: 12
    part: P4
    role: precedes
    text: The nearest result to a capacity for one step. It is about queries, and not minibatch gradients.
    rests_on: [C3]
  - id: B3
    row: 12
    part: P1
    role: absent
    text: The learner is nowhere treated as a channel.
