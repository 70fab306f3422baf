"""The names that a luria entry answers to, besides the one in its file's name."""

from pathlib import PurePath

from record.importing.luria.config import LuriaRecord
from record.importing.luria.templates import filled_in
from record.importing.pages.page import Page
from record.model import ids
from record.model.origins import page_origin


def settle_id(luria: LuriaRecord, page: Page) -> None:
    """luria takes `number` before the file's name, and a title in that name may change."""
    prefix, _, slug = page.given_id.partition("-")
    if prefix not in luria.schemes:
        return
    number = str(page.text.front.get("number", ""))
    if number.isascii() and number.isdigit() and slug.isdigit():
        page.given_id = ids.entry_id(f"{prefix}-{number}", (prefix,)) or page.given_id
    stem = PurePath(page.path).stem
    if ids.entry_id(stem, (prefix,)) != page.given_id:
        page.earlier_file_names.append(stem)
        file_name = page_origin("", _code(page)).file_name
        page.origin = page.origin._replace(file_name=file_name)


def add_alias(luria: LuriaRecord, page: Page) -> str:
    """Gives the page the alias of its scheme's template, and returns that as luria spells it."""
    prefix, _, slug = page.given_id.partition("-")
    template = luria.kinds[prefix].get("alias")
    if not template or not slug.isdigit():
        return ""
    values = {**page.text.front, "number": int(slug), "prefix": prefix, "code": _code(page)}
    spelled = filled_in(str(template), values)
    # luria too has no use for one with a space or an accent in it.
    if alias := ids.entry_id(spelled, (prefix,)):
        page.aliases.append(alias)
        return spelled
    return ""


def _code(page: Page) -> str:
    prefix, _, slug = page.given_id.partition("-")
    return f"{prefix}-{slug.zfill(3)}"
