id: LIT-2
date: '2026-03-01'
title: Work 2
published: '2002'
cites: []
notices: []
