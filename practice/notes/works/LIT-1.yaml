id: LIT-1
date: 2026-03-02
by: you
title: Water storage in cushion mosses
authors: ["Vale, Ines", Bo de la Torre]
published: 2019-05
type: article-journal
venue: Invented Journal of Small Plants
key: vale2019water
file: papers/vale2019.pdf
abstract: |
  A cushion holds many times its dry mass in water, and most of that water lies between the shoots.
tags: [invented]
