id: NOTE-2
date: '2026-03-05'
work: LIT-1
depth: full
claims:
- id: C1
  date: '2026-03-06'
  statement: no dry mass
  strength: weak
  disputes: []
  rests_on:
  - NOTE-1.gist
  - ROW-1.P1
- id: C2
  date: '2026-03-07'
  statement: '#3 a: it''s #3 \b of the é twenty'
  strength: weak
  disputes: []
  rests_on:
  - NOTE-1
  - ROW-1
tags:
- a
sections:
  Gist: 'a: moss twelve the See LIT-3.'
bearings:
- id: B1
  date: '2026-03-08'
  row: 2
  part: P1
  role: related
  text: '"so" no dry'
  rests_on:
  - NOTE-1.C1
corrections:
- id: K1
  date: '2026-03-08'
  target: B1.text
  kind: error
  source: ROW-2
  why: So.
