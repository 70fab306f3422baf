# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-324
date: 2026-09-29
title: Opening the Black Box of Deep Neural Networks via Information
authors: [Ravid Shwartz-Ziv, Naftali Tishby]
published: 2017-03-02
type: article
arxiv: '1703.00810'
key: shwartzziv2017opening
tags: [gradient noise, information bottleneck]
