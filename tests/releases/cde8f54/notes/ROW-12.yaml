id: ROW-12
date: 2026-03-01
title: Moss as a roof sponge
verdict: open
parts:
  - id: P1
    statement: Cushions store water.
    verdict: known
    cites: [LIT-7]
  - {id: P2, statement: Storage recovers within a day., verdict: novel}
corrections:
  - id: K1
    date: 2026-04-11
    target: verdict
    kind: update
    was: narrow
    why: Unsure.
