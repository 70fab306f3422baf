id: LIT-ode
aliases: [LIT-2]
date: 2026-03-01
by: owner
title: Ferns on walls
authors: ['Ode, Ana', Li Wei]
published: '2012'
venue: Wall Botany
venue_date: '2013'
compared_against: [LIT-1]
