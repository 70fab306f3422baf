id: ROW-1
date: 2026-03-01
by: you
title: Moss as a roof sponge
statement: A layer of moss could do the work of a planted roof, on buildings too weak to carry soil.
verdict: open
parts:
  - id: P1
    statement: Moss stores many times its own mass in water.
    cites: [LIT-1]
  - id: P2
    statement: A mat of moss delays the runoff from a roof.
    cites: [LIT-2]
  - id: P3
    statement: Dried moss regains its capacity to store water within a day.
