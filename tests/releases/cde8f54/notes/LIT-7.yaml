id: LIT-7
date: 2026-03-02
title: Water storage in cushion mosses
authors: ["Vale, Ines", Bo de la Torre]
published: 2019-05
doi: 10.5555/moss.7
key: vale2019water
