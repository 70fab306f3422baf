"""Word files with live citations, built from their XML."""

import io
import json
import zipfile
from xml.sax.saxutils import escape

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def word_file(body, **parts):
    members = {"word/document.xml": f"<w:document {W}><w:body>{body}</w:body></w:document>"}
    for name, xml in parts.items():
        members[f"word/{name}.xml"] = f"<w:{name} {W}>{xml}</w:{name}>"
    return members


def run(text):
    return f"<w:r><w:t>{escape(text)}</w:t></w:r>"


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def field(code, shown="(Vale 2019)"):
    """Word splits a long code over several runs."""
    pieces = [escape(code[start : start + 17]) for start in range(0, len(code), 17)]
    runs = "".join(f"<w:r><w:instrText>{piece}</w:instrText></w:r>" for piece in pieces)
    sign = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    return sign("begin") + runs + sign("separate") + run(shown) + sign("end")


def zotero(*items):
    return f" ADDIN ZOTERO_ITEM CSL_CITATION {json.dumps({'citationItems': items})} "
