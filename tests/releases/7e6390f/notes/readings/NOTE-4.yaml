id: NOTE-4
date: 2026-04-13
by: owner
work: LIT-ode
depth: full
supersedes: [NOTE-2]
