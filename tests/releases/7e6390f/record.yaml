format: 1
title: Roof mosses
contributors:
  owner: {name: The record's owner}
  assistant: {agent: true}
tags: [moss, drainage]
rules: {unread-source: warning, unknown-mention: "off"}
macros: |
  \newcommand{\mass}{m_{\mathrm{dry}}}
kinds:
  THEORY:
    name: account
    fields:
      status: {values: [proposed, active, rejected], required: true, retired: [rejected]}
      promote_when: {type: prose, challenges: true}
      weight: {type: number}
    links:
      source: {to: [LIT, NOTE], depends: true, converse: accounts}
      rivals: {to: THEORY, converse: rivals}
  LIT:
    links:
      compared_against: {to: LIT}
