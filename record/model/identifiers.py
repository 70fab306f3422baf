"""DOIs, arXiv ids and the like, however they were pasted. Each function raises ValueError with the cause."""

import re
from urllib.parse import quote, unquote

_DOI_PREFIX = re.compile(r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:?\s*)+", re.I)
_DOI = re.compile(r"10(?:\.\d{3,9}(?:\.\d+)*)?/\S+")
_ARXIV = re.compile(
    r"(?:(?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/|arxiv[:\s]\s*"
    r"|(?:https?://(?:dx\.)?doi\.org/|doi:\s*)?10\.48550/arxiv\.)?"
    r"(?:(\d{4}\.\d{4,5})|([a-z-]+)(?:\.[a-z-]+)?/(\d{7}))(?:v\d+)?(?:\.pdf)?/?(?:[?#]\S*|\s*\[[\w.-]+\])?",
    re.I,
)


def doi(text: str) -> str:
    text = text.strip()
    prefix = _DOI_PREFIX.match(text)
    bare = text[prefix.end() :] if prefix else text
    if prefix and "/" in prefix[0]:
        bare = unquote(bare.partition("?")[0])
    if not _DOI.fullmatch(bare):
        raise ValueError(f"“{text[:80]}” is not a DOI; write one such as 10.5555/moss.7")
    return bare


def arxiv(text: str) -> str:
    match = _ARXIV.fullmatch(text.strip())
    if not match:
        raise ValueError(
            f"“{text[:80]}” is not an arXiv id; write one such as 1705.07809 or physics/0004057"
        )
    return match[1] or f"{match[2].lower()}/{match[3]}"


def pmid(text: str) -> str:
    match = re.fullmatch(
        r"(?i)(?:pmid:?\s*|\S*ncbi\.nlm\.nih\.gov/(?:pubmed/)?)?(\d{1,10})/?", text.strip()
    )
    if not match:
        raise ValueError(f"“{text[:80]}” is not a PubMed id; write its digits")
    return match[1]


def arxiv_in(text: str) -> str:
    """The arXiv id that a URL or DOI stands for, or nothing."""
    return arxiv(text) if _ARXIV.fullmatch(text.strip()) else ""


def identities(doi: str, arxiv: str) -> list[str]:
    """Keys that two entries for one work share. An arXiv DOI counts as its arXiv id."""
    preprint = arxiv_in(doi) if doi.startswith("10.48550") else ""
    keys = [f"DOI {doi.lower()}"] if doi and not preprint else []
    return keys + [f"arXiv id {number}" for number in dict.fromkeys((arxiv, preprint)) if number]


def doi_url(doi: str) -> str:
    return "https://doi.org/" + quote(doi, safe="/():;")
