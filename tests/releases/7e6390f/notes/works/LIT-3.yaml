id: LIT-3
date: 2026-03-01
by: owner
title: Drainage of green roofs
authors: ['Orsk, Pia']
published: '2021'
abstract: Roofs with moss shed rain more slowly.
cites: [LIT-1, LIT-ode]
disputes: [LIT-ode]
notices:
  - {id: N1, date: 2026-05-01, kind: retraction, issued: 2026-04-20, by: owner}
