# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-236
date: 2026-09-29
title: Rate-Distortion Theoretic Generalization Bounds for Stochastic Learning Algorithms
authors: [Milad Sefidgaran, Amin Gohari, Gaël Richard, Umut Şimşekli]
published: 2022-03-04
type: paper-conference
venue: COLT 2022
arxiv: '2203.02474'
key: sefidgaran2022rate
tags: [generalization, compression]
extends: [LIT-347]
cites: [LIT-356]
