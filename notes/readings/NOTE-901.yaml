# yaml-language-server: $schema=../../schemas/note.schema.json
id: NOTE-901
date: 2026-10-20
by: assistant
work: LIT-901
depth: full
tags: [compression]
summary: |
  A second-hand account of LIT-900, which has not been read. Limiting a model's running time splits a data set's
  description length into structure and noise in a way that fits intuition better.
macros: |
  \def\R{\mathbb{R}}
  \newcommand{\Eof}[2]{\mathbb{E}_{#1}\left[#2\right]}
  \newcommand{\p}[1]{\left(#1\right)}
sections:
  Two puzzles: |
    Classical measures get two cases backwards. The theorems that a proof checker accepts seem rich in structure, yet a
    short program lists them all, so $K(P)$ is small. A generator that stretches a seed of $k$ bits to
    $n = \text{poly}(k)$ seems random, yet its entropy is $\leq k$. Both intuitions assume an observer short of time.
  Definitions: |
    Minimum description length charges for a program, and for the data coded with it:

    $$L(x) = \min_{h\in\mathcal{H}} |h| - \Eof{x\sim P}{\log P_h(x)}$$

    Now allow only the programs $\mathcal{H}_T$ that finish within time $T(n)$:

    $$L_T(X) = \min_{h \in \mathcal{H}_T} |h| - \Eof{x\sim P}{\log P_h(x)}$$

    At the minimum, the first term is the *epiplexity* $S_T(P)$ and the second the *time-bounded entropy* $H_T(P)$.
    With no limit on time they are $S_{\infty}(P)$ and $H_{\infty}(P)$.
  Estimating it: |
    Counting a network's parameters overstates its length, since weights compress well. A prequential code instead sends
    each point $x_i$ under the checkpoint $Q_i$ reached so far, which lets a receiver repeat the training. Taking away
    what the data cost under the final model $Q_M$ leaves

    $$\sum_{i\in[M]} \p{-\log Q_i(x_i) + \log Q_M(x_i)}$$

    which is the area between the loss curve and its final level. The main experiments of the paper all use this.
  Chess: |
    A game can be written as moves and then the last position, or the other way round. The distribution is the same,
    but working back from a position is harder: $f^{-1}$ need not have the epiplexity of $f$. The post also points to
    experiments on cellular automata and on scaling laws, without describing them.
claims:
  - id: C1
    statement: Under a time limit, the best model of mathematical proofs is probably longer, and so holds more structure.
    strength: weak
    basis: informal argument
  - id: C2
    statement: For polynomial $T$, a pseudo-random generator's output has time-bounded entropy close to $n$.
    strength: moderate
    basis: argument from cryptographic assumptions
  - id: C3
    statement: Chess in reverse order gives higher loss, higher epiplexity, and better results out of distribution.
    strength: moderate
    basis: experiment, at second hand
    support: Figure 2
  - id: C4
    statement: Requential codes are 2 to 10 times shorter than prequential ones, and the two correlate.
    strength: assertion
    basis: reported, not shown
  - id: C5
    statement: Losses of 4, 2.5, 1.5 and 1 bits, with a final loss of 1 throughout, put the model's length at 5 bits.
    strength: strong
    basis: a worked example with made-up numbers
    own: true
    checks:
      - that: sum([4, 2.5, 1.5, 1]) - 4 * final == 5
        where: {final: 1}
