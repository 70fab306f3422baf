format: 1
title: Moss on roofs (an invented record, for practice)
contributors:
  you: {name: You}
  assistant: {name: A language model, agent: true}
