id: ROW-2
date: 2026-03-10
by: owner
title: Slow run-off
verdict: open
cites: [LIT-3]
rests_on: [ROW-1.P1, THEORY-2]
