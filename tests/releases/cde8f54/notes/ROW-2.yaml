id: ROW-2
date: '2026-03-06'
title: Idea 2
verdict: open
parts:
- id: P1
  date: '2026-03-08'
  statement: 'mass \b #3 times of a: \b moss mass #3'
  cites:
  - LIT-2
  rests_on:
  - ROW-1.P1
- id: P2
  date: '2026-03-07'
  statement: 'dry mass a: times mass'
  cites:
  - LIT-1
  rests_on:
  - NOTE-2
reviews:
- date: '2026-03-09'
  of: NOTE-1.K1
  why: So.
