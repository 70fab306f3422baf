id: LIT-3
date: '2026-03-01'
title: Work 3
published: '2003'
cites: []
notices: []
