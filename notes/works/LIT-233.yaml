# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-233
date: 2026-09-29
title: Data-Dependent Generalization Bounds via Variable-Size Compressibility
authors: [Milad Sefidgaran, Abdellatif Zaidi]
published: 2023-03-09
type: article-journal
venue: IEEE Transactions on Information Theory
volume: 70
issue: 9
pages: 6572–6595
doi: 10.1109/TIT.2024.3414266
arxiv: '2303.05369'
key: sefidgaran2023data
tags: [generalization, compression]
extends: [LIT-236]
cites: [LIT-347]
