id: LIT-4
date: 2026-03-02
by: you
title: The life of walls
authors: ["Orsk, Pavel"]
published: 2001
type: book
publisher: Invented Press
key: orsk2001life
abstract: |
  A natural history of the mosses, ferns and lichens that live on old walls, and of how they store water.
tags: [invented]
