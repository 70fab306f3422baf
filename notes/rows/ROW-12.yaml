# yaml-language-server: $schema=../../schemas/row.schema.json
id: ROW-12
date: 2026-09-29
title: Information-theoretic generalization
statement: |
  Training sends information from the data to the parameters through a noisy channel, one gradient step at a time.
location: §5
verdict: known
tags: [generalization, information theory]
cites: [LIT-338]
parts:
  - id: P1
    statement: A learner is a channel from data to parameters.
    verdict: known
    cites: [LIT-347]
  - id: P2
    statement: Information adds up over training steps.
    verdict: known
    cites: [LIT-347, LIT-356]
  - id: P3
    statement: Batch size sets the gradient's signal-to-noise ratio, and has a critical value.
    verdict: known
    cites: [LIT-348]
  - id: P4
    statement: One step's capacity is d·log₂(1 + SNR).
    verdict: open
    cites: [LIT-356]
corrections:
  - id: K1
    date: 2026-09-29
    target: P2.cites
    kind: update
    source: NOTE-308.B1
    was: [LIT-347]
    why: The sum over steps in LIT-347 goes back to Lemma 1 of LIT-356.
  - id: K2
    date: 2026-09-29
    target: P4.cites
    kind: update
    source: NOTE-308.B2
    was: null
    why: Lemma 2 of LIT-356 is the nearest known result.
reviews:
  - date: 2026-10-14
    target: P4
    of: NOTE-306.K2
    why: The part was open, and stays open. Only the pointer to other work was wrong.
