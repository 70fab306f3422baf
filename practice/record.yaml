format: 1
title: Moss on roofs (invented)
contributors:
  you: {name: You}
  assistant: {name: A language model, agent: true}
