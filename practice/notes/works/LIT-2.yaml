id: LIT-2
date: 2026-03-02
by: you
title: Moss mats delay the runoff from small roofs
authors: ["Okafor, Ada", "Lindqvist, Nils"]
published: 2021-11
type: article-journal
venue: Invented Letters on Urban Water
key: okafor2021moss
file: papers/okafor2021.pdf
abstract: |
  Moss delayed the peak of the runoff from shed roofs, and kept back much of the rain from light showers.
tags: [invented]
