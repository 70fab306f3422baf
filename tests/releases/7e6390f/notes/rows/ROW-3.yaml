id: ROW-3
date: 2026-05-02
by: owner
draft: true                 # remove this line once the entry is ready
title: A draft idea
verdict: open               # known, synthesis, narrow, novel, refuted or open
# statement: The idea, in a sentence.
# cites: []
# parts:
#   - id: P1
#     statement: An assertion that can be judged on its own.
#     verdict: open
