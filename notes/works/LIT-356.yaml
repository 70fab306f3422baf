# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-356
date: 2026-09-29
title: How much does your data exploration overfit? Controlling bias via information usage
authors: [Daniel Russo, James Zou]
published: 2015-11-16
type: article-journal
venue: IEEE Transactions on Information Theory
volume: 66
issue: 1
pages: 302–323
doi: 10.1109/TIT.2019.2945779
arxiv: '1511.05219'
key: russo2015much
tags: [generalization, information theory]
