"""DOIs, arXiv ids and PubMed ids, in their bare form however they were pasted."""

import re
from urllib.parse import quote, unquote

# What may stand before a DOI: a resolver's address or "doi:", perhaps more than once.
_DOI_PREFIX = re.compile(r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:?\s*)+", re.IGNORECASE)
_DOI = re.compile(r"10(?:\.\d{3,9}(?:\.\d+)*)?/\S+")
# The DOIs that arXiv gives to its preprints start with this.
_ARXIV_DOI_PREFIX = "10.48550"
_ARXIV = re.compile(
    r"""
    (?:  # An address, a label or arXiv's DOI prefix.
        (?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/
      | arxiv[:\s]\s*
      | (?:https?://(?:dx\.)?doi\.org/|doi:\s*)?10\.48550/arxiv\.
    )?
    (?:  # Such as 1705.07809, or before 2007 such as physics/0004057.
        (?P<modern>\d{4}\.\d{4,5})
      | (?P<archive>[a-z-]+)(?:\.[a-z-]+)?/(?P<number>\d{7})
    )
    (?:v\d+)?(?:\.pdf)?/?
    (?:[?\#]\S*|\s*\[[\w.-]+\])?  # The rest of an address, or a subject such as [cs.IT].
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PMID = re.compile(
    r"(?:pmid:?\s*|\S*ncbi\.nlm\.nih\.gov/(?:pubmed/)?)?(?P<number>\d{1,10})/?", re.IGNORECASE
)


def doi(text: str) -> str:
    """The bare DOI. Raises ValueError if the text is not one."""
    text = text.strip()
    bare = text
    prefix = _DOI_PREFIX.match(text)
    if prefix:
        bare = text[prefix.end() :]
        is_an_address = "/" in prefix[0]
        if is_an_address:
            without_query = bare.partition("?")[0]
            bare = unquote(without_query)
    if not _DOI.fullmatch(bare):
        raise ValueError(f"“{text[:80]}” is not a DOI; write one such as 10.5555/moss.7")
    return bare


def arxiv(text: str) -> str:
    """The bare arXiv id, without its version. Raises ValueError if the text is not one."""
    bare = arxiv_in(text)
    if not bare:
        raise ValueError(
            f"“{text[:80]}” is not an arXiv id; write one such as 1705.07809 or physics/0004057"
        )
    return bare


def arxiv_in(text: str) -> str:
    """The arXiv id that an address or a DOI stands for. Empty if it stands for none."""
    match = _ARXIV.fullmatch(text.strip())
    if not match:
        return ""
    if match["modern"]:
        return match["modern"]
    return f"{match['archive'].lower()}/{match['number']}"


def pmid(text: str) -> str:
    """The digits of a PubMed id. Raises ValueError if the text is not one."""
    match = _PMID.fullmatch(text.strip())
    if not match:
        raise ValueError(f"“{text[:80]}” is not a PubMed id; write its digits")
    return match["number"]


def identities(doi: str, arxiv: str) -> list[str]:
    """The keys that two entries for one work would share. An arXiv DOI counts as its arXiv id."""
    arxiv_of_doi = ""
    if doi.startswith(_ARXIV_DOI_PREFIX):
        arxiv_of_doi = arxiv_in(doi)

    keys = []
    if doi and not arxiv_of_doi:
        keys.append(f"DOI {doi.lower()}")
    if arxiv:
        keys.append(f"arXiv id {arxiv}")
    if arxiv_of_doi and arxiv_of_doi != arxiv:
        keys.append(f"arXiv id {arxiv_of_doi}")
    return keys


def doi_url(doi: str) -> str:
    return "https://doi.org/" + quote(doi, safe="/():;")
