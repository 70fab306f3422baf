# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-240
date: 2026-09-29
title: The Role of the Information Bottleneck in Representation Learning
authors: [Matías Vera, Pablo Piantanida, "Rey Vega, Leonardo"]
published: 2018-06-17
type: paper-conference
venue: ISIT 2018
pages: 1580–1584
doi: 10.1109/ISIT.2018.8437679
key: vera2018role
tags: [information bottleneck]
extends: [LIT-338]
