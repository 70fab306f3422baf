# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-347
date: 2026-09-29
title: Information-theoretic analysis of generalization capability of learning algorithms
authors: [Aolin Xu, Maxim Raginsky]
published: 2017-05-22
type: paper-conference
venue: NIPS 2017
arxiv: '1705.07809'
key: xu2017information
tags: [generalization, information theory]
extends: [LIT-356]
summary: |
  Bounds the expected generalisation error by the mutual information between a learner's training set and its
  output. Two algorithms follow: the Gibbs algorithm, which solves a relaxation of information-regularised ERM, and
  noisy ERM, which perturbs each hypothesis's empirical risk.
corrections:
  - id: K1
    date: 2026-09-29
    target: summary
    kind: clarification
    source: NOTE-306
    was: Bounds the generalisation error
    now: Bounds the expected generalisation error
    why: The main bound holds in expectation. Theorems 3 and 4 treat the absolute error separately.
  - id: K2
    date: 2026-09-29
    target: summary
    kind: clarification
    source: NOTE-306.C3
    was: solves information-regularised ERM
    now: solves a relaxation of information-regularised ERM
    why: Theorem 5 optimises with a KL upper bound standing in for I(S;W).
  - id: K3
    date: 2026-09-29
    target: summary
    kind: clarification
    source: NOTE-306
    was: adds noise
    now: perturbs each hypothesis's empirical risk
    why: In eq. (33) the noise goes on the risks. The weights are untouched.
