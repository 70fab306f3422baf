"""The fixed lists of words in format 1."""

# The newest version of the file format that this program reads.
FORMAT = 1

# What has become of a work in the reader's hands.
STATUSES = ("active", "unreachable", "rejected")
# What a publisher may say of a work afterwards.
NOTICE_KINDS = ("retraction", "concern", "erratum", "reinstatement")
# How much of a work a reading covered, from least to most.
DEPTHS = ("abstract", "skim", "partial", "full")
# The depths at which a work counts as read.
READ_DEPTHS = ("partial", "full")
# How well a claim is supported, from best to worst.
GRADES = ("strong", "moderate", "weak", "assertion")
# The strength of a claim that nobody has judged yet.
UNGRADED = "ungraded"
STRENGTHS = (*GRADES, UNGRADED)
# What a reading may mean for a row or a part.
ROLES = ("owns", "precedes", "supports", "contradicts", "absent", "related")
# The roles of a work that a part should cite.
PRIOR_ART_ROLES = ("owns", "precedes")
# The roles that show that a work was compared with a part. The others say only that it is nearby.
COMPARING_ROLES = ("owns", "precedes", "contradicts", "absent")
# How a row or a part may be judged.
VERDICTS = ("known", "synthesis", "narrow", "novel", "refuted", "open")
# Why a text may be corrected.
CORRECTION_KINDS = ("error", "update", "withdrawal", "clarification", "wording")
# What a field that record.yaml declares may hold.
FIELD_TYPES = ("text", "prose", "date", "number", "flag")
# What record.yaml may make of a rule.
LEVELS = ("error", "warning", "off")

# The types of work in the Citation Style Language.
CSL_TYPES = (
    "article", "article-journal", "article-magazine", "article-newspaper", "bill", "book",
    "broadcast", "chapter", "classic", "collection", "dataset", "document", "entry",
    "entry-dictionary", "entry-encyclopedia", "event", "figure", "graphic", "hearing", "interview",
    "legal_case", "legislation", "manuscript", "map", "motion_picture", "musical_score", "pamphlet",
    "paper-conference", "patent", "performance", "periodical", "personal_communication", "post",
    "post-weblog", "regulation", "report", "review", "review-book", "software", "song", "speech",
    "standard", "thesis", "treaty", "webpage",
)  # fmt: skip
