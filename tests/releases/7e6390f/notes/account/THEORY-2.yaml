id: THEORY-2
date: 2026-03-09
by: owner
title: Gravity
status: rejected
rivals: [THEORY-1]
