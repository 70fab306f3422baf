# yaml-language-server: $schema=../../schemas/row.schema.json
id: ROW-13
date: 2026-09-29
title: The thermodynamic bridge
statement: The information that a learner handles has a physical cost.
verdict: narrow
tags: [thermodynamics]
parts:
  - id: P1
    statement: Erasing a bit has a cost.
    verdict: known
    cites: [LIT-328]
  - id: P2
    statement: Learning has a thermodynamic efficiency bound.
    verdict: known
    cites: [LIT-308]
  - id: P3
    statement: Every judgment costs kT ln 2 of heat.
    verdict: refuted
corrections:
  - id: K1
    date: 2026-09-29
    target: P3.verdict
    kind: error
    source: NOTE-310.B2
    was: narrow
    why: A step costs something only if it is logically irreversible, and the cost need not be paid as heat.
allow:
  unread-source LIT-328: No copy could be had. NOTE-310 reads a later statement of the principle.
  uncited-prior-art LIT-360: It restates the principle of LIT-328, which the part cites.
