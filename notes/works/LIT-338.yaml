# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-338
date: 2026-09-29
title: The information bottleneck method
authors: [Naftali Tishby, Fernando C. Pereira, William Bialek]
published: 1999-09-30
type: paper-conference
venue: Allerton 1999
arxiv: physics/0004057
key: tishby1999information
tags: [information bottleneck, information theory]
