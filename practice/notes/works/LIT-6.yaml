id: LIT-6
date: 2026-03-02
by: you
title: A note on moss and slate
authors: ["Hale, Walter"]
published: 1987
type: article-journal
venue: Invented Proceedings of the Roofers' Guild
key: hale1987note
file: papers/hale1987.pdf
tags: [invented]
