"""What Crossref, doi.org or arXiv says of one work."""

from dataclasses import dataclass, field

from record.formats.citation import Fields


@dataclass
class Reply:
    fields: Fields
    # Only Crossref tells of notices. None means that the work was not checked for them.
    notices: list[Fields] | None = None
    # The DOIs of the works that it cites.
    references: list[str] = field(default_factory=list)
    # For a preprint, the DOI of its published version.
    published_as: str = ""
    # The authors' comment on arXiv, if it speaks of withdrawal.
    withdrawal_comment: str = ""
