"""Telling a paper's lists of references from its prose."""

import re

HEADING = re.compile(
    r"^(?:[\d. ]*|[IVX]+\. *)"
    r"(?:(?:notes (?:and|&) )?references?(?: and notes| cited)?|(?:select(?:ed)? )?bibliography"
    r"|(?:literature|works) cited|bibliographie|literatur(?:verzeichnis)?|références"
    r"|refer[eê]ncias|bibliograf[ií]a|(?:список )?литератур[аы]|参考文献|참고문헌)[:. ]*$",
    re.IGNORECASE | re.MULTILINE,
)
_YEAR = re.compile(r"(?:19|20)\d\d(?!\d)")
_INITIAL = re.compile(r"(?<![\w.])[A-Z]\.")
# An entry that starts with its label, such as “[12] Ash” or “[AE04] B. Ash”.
_LABELLED_ENTRY = re.compile(r"^\[[\w+]{1,12}\] +[A-Z]", re.MULTILINE)
# With no heading to go by, a passage of references has at least this many years and initials.
_YEARS_IN_A_LIST = 3
_INITIALS_IN_A_LIST = 5
# Within a list, or beside as many labelled entries, this many years are enough.
_FEW_YEARS = 2
# A list has ended after this many passages in a row that are not like references.
_PASSAGES_THAT_END_A_LIST = 3


class ReferenceLists:
    """Is shown a paper's passages in order.

    Each is judged by its own words, since an appendix or a chapter may follow a list. Prose that
    is taken for a list could never be suggested, so it takes less only while a list is under way.
    """

    def __init__(self) -> None:
        self._passages_since_a_list = _PASSAGES_THAT_END_A_LIST

    def holds(self, passage: str) -> bool:
        """Whether the next passage is part of a list."""
        if HEADING.match(passage) or _has_labelled_entries(passage):
            self._passages_since_a_list = 0
        is_under_way = self._passages_since_a_list < _PASSAGES_THAT_END_A_LIST
        if is_under_way and _could_go_on_a_list(passage):
            self._passages_since_a_list = 0
            return True
        self._passages_since_a_list += 1
        return _is_thick_with_names_and_years(passage)


def _has_labelled_entries(passage: str) -> bool:
    entries = len(_LABELLED_ENTRY.findall(passage))
    return entries > 1 and len(_YEAR.findall(passage)) >= _FEW_YEARS


def _could_go_on_a_list(passage: str) -> bool:
    years = len(_YEAR.findall(passage))
    if years >= _FEW_YEARS or _LABELLED_ENTRY.search(passage):
        return True
    return years > 0 and len(_INITIAL.findall(passage)) > 1


def _is_thick_with_names_and_years(passage: str) -> bool:
    years = len(_YEAR.findall(passage))
    return years >= _YEARS_IN_A_LIST and len(_INITIAL.findall(passage)) >= _INITIALS_IN_A_LIST
