# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-360
date: 2026-09-29
title: Notes on Landauer's principle, reversible computation, and Maxwell's Demon
authors: [Charles H. Bennett]
published: 2002-10-01
type: article-journal
venue: Studies in History and Philosophy of Modern Physics
volume: 34
issue: 3
pages: 501–510
doi: 10.1016/S1355-2198(03)00039-X
arxiv: physics/0210005
key: bennett2002notes
tags: [thermodynamics]
discusses: [LIT-328]
