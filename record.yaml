# yaml-language-server: $schema=schemas/record.schema.json
format: 1
title: Information, learning and heat
remotes:
  ANTH: https://github.com/dmarx/anthology-of-the-sota/blob/main/record/literature.d/{id}.md
contributors:
  owner: {name: The record's owner}
  assistant: {name: A language model, agent: true}
