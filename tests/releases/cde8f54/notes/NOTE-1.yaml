id: NOTE-1
date: '2026-03-01'
work: LIT-2
depth: full
claims:
- id: C1
  date: '2026-03-05'
  statement: holds no moss 𝒲
  strength: weak
  disputes: []
  rests_on: []
- id: C2
  date: '2026-03-07'
  statement: é {k} é \b the "so" the \b {k} water holds twelve
  strength: weak
  disputes: []
  rests_on:
  - NOTE-1.C1
tags:
- b
sections:
  Gist: 'twenty no the [1], the #3 holds #3 [1], it''s 𝒲 See LIT-3.'
bearings:
- id: B1
  date: '2026-03-02'
  row: 2
  part: P2
  role: precedes
  text: 'a: a: {k} $x$ \b [1], no $x$ holds [1], no'
  rests_on:
  - NOTE-1.C2
corrections:
- id: K1
  date: '2026-03-08'
  target: C1.statement
  kind: update
  why: So.
reviews:
- date: '2026-03-09'
  target: B1
  of: ROW-1.K1
  why: So.
