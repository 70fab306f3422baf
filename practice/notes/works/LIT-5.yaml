id: LIT-5
date: 2026-03-02
by: you
title: The summer temperature of planted roofs
authors: ["Ibarra, Luz", "Reed, Tomas", "Sato, Mei"]
published: 2023-08
type: article-journal
venue: Invented Building Studies
key: ibarra2023summer
file: papers/ibarra2023.pdf
abstract: |
  Plants cool a roof for as long as they have water to lose, and no longer.
tags: [invented]
