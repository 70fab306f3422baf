id: THEORY-1
date: 2026-03-09
by: owner
title: Capillarity
status: active
promote_when: A second study agrees.
weight: '0.5'
source: [NOTE-1.C1]
reviews:
  - date: 2026-04-11
    by: owner
    of: NOTE-1.K1
    why: The account gives no number.
