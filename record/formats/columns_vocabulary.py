"""The headings and types that people and databases use in a table of papers.

The databases are Scopus, Web of Science, PubMed, Embase, Lens, OpenAlex, Dimensions, IEEE Xplore,
Springer, EBSCO, Cochrane, Covidence, RefWorks and Zotero. A heading is given by its words in lower
case. Those of two letters are Web of Science's tags.
"""

# For each thing that is known of a paper, the headings that may hold it, best first.
HEADINGS = {
    "title": (
        "title", "article title", "document title", "paper title", "item title", "primary title",
        "title of paper", "title of the paper", "study title", "title primary", "display name",
        "ti", "paper", "article", "study", "name",
    ),
    "authors": (
        "author full names", "af", "authors", "author", "author s", "author names", "author name",
        "authorships author display name", "authorships raw author name", "author display names",
        "au", "first authors", "creators", "book author full names", "bf", "book authors", "ba",
        "authors primary", "first author",
    ),
    "groups": ("group authors", "ca", "corporate authors"),
    "editors": ("editors", "editor", "book editors", "be"),
    "year": (
        "year", "publication year", "year of publication", "year published", "pub year", "pubyear",
        "published year", "py", "published",
    ),
    "date": ("publication date", "date published", "date of publication", "pd", "date"),
    "early": ("early access date", "ea"),
    "venue": (
        "source title", "venue", "journal", "journal name", "journal title", "journal book",
        "journal conference", "publication title", "primary location source display name",
        "primary location display name", "host venue display name", "so", "publication",
        "booktitle", "conference", "conference name", "conference title", "ct", "periodical full",
    ),
    "type": (
        "document type", "dt", "publication type", "item type", "content type", "type",
        "document identifier", "doctype", "reference type", "pt",
    ),
    "publisher": ("publisher", "pu", "primary location source host organization name"),
    "volume": ("volume", "vol", "vl", "journal volume", "biblio volume"),
    "issue": ("issue", "issue number", "is", "journal issue", "biblio issue"),
    "pages": ("pages", "pagination"),
    "first page": ("page start", "start page", "first page", "bp", "biblio first page"),
    "last page": ("page end", "end page", "last page", "ep", "biblio last page", "other pages"),
    "article number": ("art no", "article number", "ar"),
    "abstract": ("abstract", "ab", "abstract note"),
    "doi": ("doi", "di", "item doi", "ids doi", "doi link"),
    "arxiv": ("arxiv", "arxiv id"),
    "pmid": ("pmid", "pubmed id", "pm", "medline pmid", "ids pmid"),
    "isbn": ("isbn", "bn", "isbns"),
    "url": (
        "url", "link", "external url", "full text link", "primary location landing page url",
        "pdf link", "plink",
    ),
    "key": ("citekey", "citation key", "cite key", "bibtex key"),
    "tags": (
        "tags", "tag", "author keywords", "keywords", "de", "manual tags", "keywords display name",
    ),
}  # fmt: skip
# Only a database writes one of these headings.
SIGNS_OF_A_DATABASE = frozenset((
    "eid", "author s id", "ut", "ut unique wos id", "nihms id", "lens id", "work id", "pui",
    "cited by count", "open url link", "embase link", "dimensions url", "ieee terms", "item doi",
    "manual tags", "gsrank", "pt",
))  # fmt: skip
# The CSL type for a type that has one of these words. The first that fits is taken.
TYPES = {
    "conference": "paper-conference",
    "proceedings": "paper-conference",
    "chapter": "chapter",
    "section": "chapter",
    "preprint": "article",
    "thesis": "thesis",
    "dissertation": "thesis",
    "dataset": "dataset",
    "patent": "patent",
    "magazine": "article-magazine",
    "newspaper": "article-newspaper",
    "webpage": "webpage",
    "journal": "article-journal",
    "article": "article-journal",
    "review": "article-journal",
    "report": "report",
    "book": "book",
}
# What some other headings are called under `extra`.
EXTRA_NAMES = {
    "la": "language",
    "sn": "issn",
    "c1": "affiliation",
    "cr": "references",
    "se": "series",
    "file attachments": "file",
}
