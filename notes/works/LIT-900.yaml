# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-900
date: 2026-10-20
title: 'From Entropy to Epiplexity: Rethinking Information for Computationally Bounded Intelligence'
authors: [Marc Finzi, Shikai Qiu, Yiding Jiang, Pavel Izmailov, J. Zico Kolter, Andrew Gordon Wilson]
published: 2026-01-06
type: article
arxiv: '2601.03220'
key: finzi2026entropy
tags: [compression]
