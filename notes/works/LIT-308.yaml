# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-308
date: 2026-09-29
title: Stochastic Thermodynamics of Learning
authors: [Sebastian Goldt, Udo Seifert]
published: 2016-11-28
type: article-journal
venue: Physical Review Letters
volume: 118
pages: '010601'
doi: 10.1103/PhysRevLett.118.010601
arxiv: '1611.09428'
key: goldt2016stochastic
tags: [thermodynamics]
