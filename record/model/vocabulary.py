"""The fixed lists of words in format 1."""

FORMAT = 1

STATUSES = ("active", "unreachable", "rejected")
NOTICE_KINDS = ("retraction", "concern", "erratum", "reinstatement")
CHALLENGING_NOTICES = ("retraction", "concern")
DEPTHS = ("abstract", "skim", "partial", "full")
READ_DEPTHS = ("partial", "full")
STRENGTHS = ("strong", "moderate", "weak", "assertion")
ROLES = ("owns", "precedes", "supports", "contradicts", "absent", "related")
PRIOR_ART_ROLES = ("owns", "precedes")
VERDICTS = ("known", "synthesis", "narrow", "novel", "refuted", "open")
CORRECTION_KINDS = ("error", "update", "withdrawal", "clarification", "wording")
CHALLENGING_KINDS = ("error", "update", "withdrawal")
FIELD_TYPES = ("text", "prose", "date", "number", "flag")
LEVELS = ("error", "warning", "off")

ERROR_RULES = (
    "yaml", "schema", "duplicate-id", "unknown-reference", "dependency-cycle", "bad-correction", "silent-edit",
    "failed-check",
)  # fmt: skip
AUDIT_RULES = (
    "unread-source",
    "uncited-prior-art",
    "misattribution",
    "verdict-conflict",
    "unsupported-verdict",
)
WARNING_RULES = (
    "suspicious-text", "unplaced-correction", "duplicate-work", "unknown-remote", "anachronism", "stale",
    "retracted-source", *AUDIT_RULES, "quote-not-found", "unused-allow", "future-date", "unchecked-evidence",
    "retired-source", "unknown-mention", "unknown-tag",
)  # fmt: skip

CSL_TYPES = (
    "article", "article-journal", "article-magazine", "article-newspaper", "bill", "book", "broadcast", "chapter",
    "classic", "collection", "dataset", "document", "entry", "entry-dictionary", "entry-encyclopedia", "event",
    "figure", "graphic", "hearing", "interview", "legal_case", "legislation", "manuscript", "map", "motion_picture",
    "musical_score", "pamphlet", "paper-conference", "patent", "performance", "periodical",
    "personal_communication", "post", "post-weblog", "regulation", "report", "review", "review-book", "software",
    "song", "speech", "standard", "thesis", "treaty", "webpage",
)  # fmt: skip
