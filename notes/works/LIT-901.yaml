# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-901
date: 2026-10-20
title: From Entropy to Epiplexity (Interestingness Part 2)
published: 1/29/2025
type: post-weblog
key: epiplexity2025post
tags: [compression]
discusses: [LIT-900]
allow:
  anachronism LIT-900: The date is the one printed on the post, although the paper that it discusses came out later.
