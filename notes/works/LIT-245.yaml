# yaml-language-server: $schema=../../schemas/work.schema.json
id: LIT-245
date: 2026-09-29
title: Minimum Description Length and Generalization Guarantees for Representation Learning
authors: [Milad Sefidgaran, Abdellatif Zaidi, Piotr Krasnowski]
published: 2023-11-02
type: paper-conference
venue: NeurIPS 2023
arxiv: '2402.03254'
key: sefidgaran2023minimum
tags: [generalization, compression]
uses: [LIT-233]
discusses: [LIT-240]
