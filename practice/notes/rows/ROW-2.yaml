id: ROW-2
date: 2026-03-01
by: you
title: A roof that cools itself
statement: Rain that is kept from one storm could cool the roof until the next.
verdict: open
parts:
  - id: P1
    statement: Wet moss keeps a roof cooler by evaporation.
  - id: P2
    statement: Stored rain can be fed back to keep the roof damp through a dry week.
