id: NOTE-3
date: '2026-03-04'
work: LIT-3
depth: full
claims:
- id: C1
  date: '2026-03-06'
  statement: '"so" no fern 𝒲 twenty a: times "so" moss no'
  strength: weak
  disputes: []
  rests_on:
  - ROW-1
- id: C2
  date: '2026-03-06'
  statement: '"so" dry water times'
  strength: weak
  disputes: []
  rests_on:
  - ROW-1.P1
  - ROW-2
tags:
- b
sections:
  Gist: 'dry $x$ #3 water a: \b See LIT-3.'
bearings:
- id: B1
  date: '2026-03-09'
  row: 2
  part: P1
  role: precedes
  text: the \b holds moss \b {k} no the \b \b twenty 𝒲
  rests_on:
  - NOTE-2
