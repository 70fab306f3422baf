id: LIT-1
date: '2026-03-01'
title: Work 1
published: '2001'
cites: []
notices: []
