id: LIT-4
date: 2026-03-01
by: owner
title: An unread survey of roofs
published: '2001'
