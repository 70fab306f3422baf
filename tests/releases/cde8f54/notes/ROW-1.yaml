id: ROW-1
date: '2026-03-05'
title: Idea 1
verdict: open
parts:
- id: P1
  date: '2026-03-08'
  statement: fern [1], no water
  cites:
  - LIT-1
  rests_on:
  - NOTE-1.C1
- id: P2
  date: '2026-03-07'
  statement: 'the the water a: 𝒲 mass a:'
  cites:
  - LIT-3
  rests_on:
  - NOTE-1.C1
corrections:
- id: K1
  date: '2026-03-07'
  target: P2.statement
  kind: error
  why: So.
reviews:
- date: '2026-03-09'
  of: NOTE-1.K1
  why: So.
