id: ROW-1
date: 2026-03-02
by: owner
title: Moss as a roof sponge
statement: A cushion holds $12\mass$ of water.
verdict: narrow
cites: [LIT-4]
parts:
  - id: P1
    date: 2026-03-02
    by: owner
    statement: Cushions store water.
    verdict: known
    cites: [LIT-1]
  - id: P2
    date: 2026-03-02
    by: owner
    statement: Storage recovers within a day.
    verdict: narrow
corrections:
  - id: K1
    date: 2026-04-12
    by: owner
    target: P2.verdict
    kind: update
    source: NOTE-1.B2
    was: novel
    why: Vale comes close.
