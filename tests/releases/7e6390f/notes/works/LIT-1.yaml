id: LIT-1
date: 2026-03-01
by: owner
title: Water storage in cushion mosses
authors: ['Vale, Ines']
published: '2019-05'
doi: 10.5555/moss.7
key: vale2019water
file: papers/vale.txt
tags: [moss]
