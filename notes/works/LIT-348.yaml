# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-348
date: 2026-09-29
title: An Empirical Model of Large-Batch Training
authors: [Sam McCandlish, Jared Kaplan, Dario Amodei, {organization: OpenAI Dota Team}]
published: 2018-12-14
type: article
arxiv: '1812.06162'
key: mccandlish2018empirical
tags: [gradient noise]
cites: [LIT-324]
