id: LIT-3
date: 2026-03-02
by: you
title: How dried moss recovers after rain
authors: ["Marsh, Edith"]
published: 2012
type: article-journal
venue: Invented Journal of Small Plants
key: marsh2012dried
file: papers/marsh2012.pdf
abstract: |
  Dried cushions took up water within minutes, and had regained their capacity by the next day.
tags: [invented]
