"""The kinds of challenge that corrections, notices and the built-in links raise."""

from record.model.traits import ChallengeKind

ERROR = ChallengeKind("error", "was found wrong", rewrites=True)
UPDATE = ChallengeKind("update", "was updated", rewrites=True)
WITHDRAWAL = ChallengeKind("withdrawal", "was withdrawn")
RETRACTION = ChallengeKind("retraction", "was retracted", mark="retracted")
CONCERN = ChallengeKind("concern", "is under an expression of concern", mark="concern")
DISPUTE = ChallengeKind("dispute", "is disputed", mark="disputed", verb="disputes")
SUPERSESSION = ChallengeKind("supersession", "was superseded", verb="replaces", replaces=True)

# By a correction's `kind`. A correction of any other kind challenges nothing.
RAISED_BY_CORRECTION = {kind.name: kind for kind in (ERROR, UPDATE, WITHDRAWAL)}
# By a notice's `kind`. A notice of any other kind challenges nothing.
RAISED_BY_NOTICE = {kind.name: kind for kind in (RETRACTION, CONCERN)}
