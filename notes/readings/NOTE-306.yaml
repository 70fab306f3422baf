# yaml-language-server: $schema=../../schemas/note.schema.json
id: NOTE-306
date: 2026-09-29
by: assistant
work: LIT-347
depth: full
version: arXiv v2
tags: [generalization, information theory]
summary: |
  A learner that passes on little information about its training set cannot overfit much. The paper holds the
  channel picture of row 12, and a sum over stages like the owner's.
sections:
  Contribution: |
    The starting point is Russo & Zou's bound on the bias of adaptive analysis over finitely many hypotheses. Its
    quantity, in this paper's notation for their I(T;φ), is I(Λ_W(S);W): what the output reveals of the empirical
    risks. Four things are new.

    - The hypothesis space may be uncountable.
    - The plainer I(S;W), between training set and output, takes over.
    - There are bounds with high probability, and on the absolute error.
    - The bound is used to design algorithms: Gibbs, noisy ERM, and composition in stages.
  Key insight: |
    An algorithm is a channel P_{W|S}, with a data set going in and a hypothesis coming out. The gap between empirical
    and population risk is limited by what gets through. One inequality does the work: for a σ-subgaussian f,
    Donsker–Varadhan keeps its means under the joint law and under the product law within √(2σ²·I(X;Y)) of each other.
  Assumptions: |
    - **Data.** S = (Z₁,…,Z_n) is drawn i.i.d. from μ. The loss ℓ: W × Z → ℝ₊ is non-negative (§1).
    - **Tails.** For each w, ℓ(w,Z) is σ-subgaussian (Theorems 1–4). A loss within [a,b] has σ = (b − a)/2.
    - **Stability.** I(S;W) ≤ ε is required either at the given μ, which is the usual case here, or at every μ (§2).
    - **For the corollaries.** Gibbs and noisy ERM take ℓ ∈ [0,1]. Corollary 3 takes a ρ-Lipschitz loss.
  Key results: |
    | Where | Result |
    |---|---|
    | Lemma 1 | The decoupling inequality, proved in App. A. |
    | Theorem 1 | The expected gap is at most √((2σ²/n)·I(S;W)). |
    | Theorem 2 | The same with I(Λ_W(S);W), which is never larger (eq. 13). |
    | Theorem 3 | For error α with probability 1 − β, n = (8σ²/α²)(ε/β + log(2/β)) is enough. |
    | Corollary 1 | If ε ≤ β·log(2/β), that is n = (16σ²/α²)·log(2/β), as for an output independent of S. |
    | Theorem 4 | The mean absolute gap is at most √((2σ²/n)(ε + log 2)), tighter than Russo & Zou's. |
    | §4.1 | H(W) may stand for I(S;W). Quantising in d dimensions gives √((2σ²d/n)·log(2B√(dn))) (eq. 20). |
    | §4.2 | A cover and then ERM, on two halves of the data, has excess risk c·√(V·log n / n). |
    | Theorem 5 | Gibbs minimises E L_S(W) plus a KL penalty of weight 1/β. It has I(S;W) ≤ 2β and a gap of at most β/(2n). |
    | Corollary 2 | Its excess risk is at most (1/β)·log(1/Q(w_o)) + β/(2n). |
    | Corollary 3 | With a Gaussian prior, the excess is of order d^{1/4}ρ^{1/2}n^{−1/4} (eq. 32). |
    | Corollary 4 | Noisy ERM with exponential noise has excess (i_o^{1.1} + 3)/n^{1/3} (eq. 35). |
    | §4.5 | Processing the data before, or the weights after, can only lower I(S;W). |
    | §4.6 | Over k adaptive stages, I(S;W_k) ≤ Σ_j I(S;W_j \| W^{j−1}) (eq. 36). |
  Method: |
    All proofs, and no experiments. The tools are the variational formula, subgaussian tails, data processing and the
    chain rule; a monitor argument from differential privacy for Theorem 3; and convex duality for Theorem 5.
  Concepts: |
    - **(ε,μ)-stability**: the output holds at most ε of information about a sample from μ.
    - **Capacity of a learner**: sup_μ I(S;W).
    - **Gibbs algorithm**: draw from the prior Q, tilted by e^{−βL_S}.
    - **Noisy ERM**: pick the hypothesis whose perturbed risk is least.
    - **Adaptive composition**: stages that may each see the earlier outputs.
  Connections: |
    It builds on LIT-356, on the monitor of Bassily et al. (2016), on the Gibbs bound of Raginsky et al. (2016), and on
    differential privacy.

    LIT-236 reads the bound as a lossless rate, and passes to lossy rates that remain finite; the quantisation in §4.1
    is a first step that way. LIT-233 makes the bound depend on the sample, which (ε,μ)-stability cannot be computed
    from. LIT-240 does the like for representations, with I(X;U), and LIT-245 objects to that step.
  Three temperatures: |
    Gibbs minimises a free energy, with β as inverse temperature. The "temperature" of LIT-348 is a ratio of step size
    to batch size, and that of LIT-338 a trade-off weight. None of the three is k_B·T.
  Practice: |
    Little here guides practice: that noisy or Gibbs training helps is stated and not tried. The anthology does not
    list this paper. Its ANTH-LIT-726 is another one by Raginsky.
  Limitations: |
    - Theorem 1 speaks only of the mean. A deterministic learner with continuous output usually has infinite I(S;W),
      and must be quantised or given noise.
    - Heavy tails are excluded, since every hypothesis needs a subgaussian loss.
    - Deep learning is left for later work (§4.5).
  Open questions: |
    - Does a minibatch gradient transmit a finite amount I_t, small enough that √(2σ²·Σ_t I_t/n) says something about
      SGD? It ought to grow with B/B_simple, which would join this paper to LIT-348.
    - Can sup_μ I(S;W) be worked out for SGD with Gaussian gradient noise? That would give ROW-12.P4 a theorem to
      stand on.
claims:
  - id: C1
    statement: With a σ-subgaussian loss, the expected generalisation error is at most √(2σ²·I(S;W)/n).
    strength: strong
    basis: proof
    support: Lemma 1, Theorem 1
  - id: C2
    statement: |
      If I(Λ_W(S);W) ≤ ε, the error is below α with probability 1 − β, from a sample polynomial in 1/α and
      logarithmic in 1/β.
    strength: strong
    basis: proof
    support: Theorem 3, App. B
  - id: C3
    statement: Once the information penalty is relaxed to a KL divergence, the best regularised ERM is Gibbs.
    strength: strong
    basis: proof
    support: Theorem 5, App. C
  - id: C4
    statement: Gibbs and noisy ERM give up fit for generalisation, at rates set by the prior.
    strength: strong
    basis: proof
    support: Corollaries 2–4
    checks:
      # The constant of eq. (30), for the prior 6/(π²i²) and β = √n.
      - that: log(pi**2 / 6) + 1/2 <= 1
  - id: C5
    statement: I(S;W) may track generalisation more closely than VC dimension or uniform stability does.
    strength: assertion
    basis: motivation; no comparison is made
    support: §1
    quote: more tightly coupled
  - id: C6
    statement: Regularisers in deep learning might work by keeping I(S;W) small.
    strength: assertion
    basis: a direction for later work
    support: §4.5
  - id: C7
    statement: |
      With the owner's count of bits in each step, the error is at most √((2σ²/n)·Σ_t S_grad,t). For a real network
      this says nothing, since m parameters of b bits over T steps give m·b·T ≫ n.
    strength: moderate
    basis: derivation, from Theorem 1, eq. (36), and entropy being at most the bits written
    own: true
    rests_on: [C1]
bearings:
  - id: B1
    row: 12
    part: P1
    role: owns
    text: |
      The learner is already a channel P_{W|S} here, and its capacity is the paper's notion of stability (§2). The
      map should credit the paper with that frame, and not only with a bound.
    rests_on: [C1]
  - id: B2
    row: 12
    part: P2
    role: owns
    text: |
      The owner's I(θ_T;D) ≤ Σ_t S_grad,t is a coarse case of eq. (36), with a gradient step for each stage. That
      equation comes from Lemma 1 of LIT-356.
  - id: B3
    row: 12
    part: P4
    role: related
    text: |
      Counting bits gives an empty bound. What is needed is the information that a step really transmits. LIT-233's
      Theorem 7 is the version for trajectories.
    rests_on: [C7]
  - id: B4
    row: 13
    role: related
    text: The free energy of Theorem 5 is the nearest formal link to learning theory, but it is only an analogy.
    rests_on: [C3]
errata:
  - id: E1
    where: p. 7, the uniform prior after Corollary 2
    text: |
      The excess risk is printed as √((1/n)·log k). With the paper's β = 2√(n·log k) the constant is 3/2, and no β
      brings it below √2. The rate stands.
    checks:
      - that: log(k) / beta + beta / (2 * n) == 3/2 * sqrt(log(k) / n)
        where: {n: [100, 10000], k: [2, 50], beta: 2 * sqrt(n * log(k))}
      - that: log(k) / beta + beta / (2 * n) == sqrt(2) * sqrt(log(k) / n)
        where: {n: [100, 10000], k: [2, 50], beta: sqrt(2 * n * log(k))}
      - that: log(k) / beta + beta / (2 * n) > sqrt(2) * sqrt(log(k) / n)
        where: {n: 100, k: 50, scale: [0.5, 0.9, 1.1, 2], beta: scale * sqrt(2 * n * log(k))}
  - id: E2
    where: eq. (34)
    text: The term −(Σ1/bᵢ)⁻¹ is set under the root. It belongs outside, as in (F.32), which is what is proved.
corrections:
  - id: K1
    date: 2026-09-29
    target: contribution
    kind: error
    source: NOTE-308
    was: Its quantity is
    now: Its quantity, in this paper's notation for their I(T;φ), is
    why: |
      Russo & Zou do not write I(Λ_W(S);W). They bound by I(T;φ), between the selection and the candidate statistics.
      Their Lemma 1 is also where eq. (36) comes from.
  - id: K2
    date: 2026-10-14
    target: B3.text
    kind: error
    source: NOTE-780
    was: The lossy rates of LIT-236 try to estimate it.
    now: LIT-233's Theorem 7 is the version for trajectories.
    why: The rates of LIT-236 belong to the law of the final output. That paper has no trajectory, and estimates nothing.
