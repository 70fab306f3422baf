# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-328
date: 2026-09-29
title: Irreversibility and Heat Generation in the Computing Process
authors: [Rolf Landauer]
published: 1961-07
type: article-journal
venue: IBM Journal of Research and Development
volume: 5
issue: 3
pages: 183–191
doi: 10.1147/rd.53.0183
key: landauer1961irreversibility
status: unreachable
tags: [thermodynamics]
