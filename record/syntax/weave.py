"""The text of a merged YAML file: each piece as the side that changed it typed it, with every comment of both."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from record.model.errors import RecordError
from record.syntax import emit
from record.syntax.decoding import decode
from record.syntax.editor import Editor, says_the_same
from record.syntax.offsets import comments_in, line_end, line_start
from record.syntax.yamltree import Node, Path, read_yaml
from record.text.plain import as_list

# Keys, with an element of a list known by its identity, and not by its position.
IdPath = tuple[str, ...]
Identity = Callable[[Any], str]
Versions = tuple[bytes | None, bytes, bytes]
_NUMBERED = re.compile(r"[A-Z]\d+")


class _Piece(NamedTuple):
    """Whole lines: a key with its value, or an element of a list. Its lead is the comments and blank lines above."""

    text: str
    lead_start: int
    start: int
    end: int
    node: Node

    @property
    def lead(self) -> str:
        return self.text[self.lead_start : self.start]

    @property
    def body(self) -> str:
        return self.text[self.start : self.end]


class _Split(NamedTuple):
    head: str
    pieces: dict[str, _Piece]
    tail: str
    column: int


def woven(versions: Versions, identity: Identity) -> str:
    """A first draft. Where both sides changed one value, it may hold either."""
    base, ours, theirs = (_whole(data) if data else None for data in versions)
    return _body(base, ours, theirs, 0, identity) if ours and theirs else ""


def reconciled(
    path: str, draft: str, intended: dict[str, Any], versions: Versions, identity: Identity
) -> bytes:
    """The draft, edited until it says what is intended, and saved as our version was."""

    def starting_points() -> Iterator[str]:
        yield draft
        yield _normal(versions[1])
        yield emit.document(intended)

    for text in starting_points():
        try:
            editor = Editor(path, text.encode())
            _reconcile(editor, [], intended, identity)
            break
        except RecordError:
            continue
    return Editor(path, versions[1]).saved_as_this(
        _with_the_comments_of_both(editor, versions, identity)
    )


def with_markers(
    path: str,
    data: bytes,
    theirs: dict[IdPath, Any],
    labels: dict[IdPath, tuple[str, str]],
    identity: Identity,
) -> bytes:
    """Git's markers around each value in conflict, and around nothing else."""
    ours, other = Editor(path, _normal(data).encode()), Editor(path, _normal(data).encode())
    for place, value in theirs.items():
        _put(other, _located(other.root, place, identity), value)
    lines = {place: _line_of(ours.root, _located(ours.root, place, identity)) for place in theirs}
    mine, others, written = ours.text.splitlines(True), other.text.splitlines(True), list[str]()
    for tag, a, b, c, d in SequenceMatcher(None, mine, others, autojunk=False).get_opcodes():
        if tag == "equal":
            written += mine[a:b]
        else:
            first, second = labels[
                min(lines, key=lambda place: (lines[place] > b, abs(lines[place] - a - 1)))
            ]
            written += [
                f"<<<<<<< {first}\n",
                *mine[a:b],
                "=======\n",
                *others[c:d],
                f">>>>>>> {second}\n",
            ]
    return Editor(path, data).saved_as_this("".join(written))


def _normal(data: bytes) -> str:
    return re.sub(r"\r\n?", "\n", decode(data)).removesuffix("\n") + "\n"


def _whole(data: bytes) -> _Piece | None:
    text = _normal(data)
    root = read_yaml(text).root
    return _Piece(text, 0, 0, len(text), root) if root else None


def _body(base: _Piece | None, ours: _Piece, theirs: _Piece, shift: int, identity: Identity) -> str:
    """`shift` moves their lines to our indentation."""
    if theirs.body in (ours.body, base and base.body):
        return ours.body
    if base and ours.body == base.body:
        return _shifted(theirs.body, shift)
    before, mine, others = (
        _split(base, identity) if base else None,
        _split(ours, identity),
        _split(theirs, identity),
    )
    if not mine or not others or not _start_alike(mine, others):
        takes_theirs = (
            base
            and says_the_same(base.node.data, ours.node.data)
            and not says_the_same(base.node.data, theirs.node.data)
        )
        return _shifted(theirs.body, shift) if takes_theirs else ours.body
    old, inner, written = before.pieces if before else {}, mine.column - others.column, []
    for name in _in_order(list(mine.pieces), list(others.pieces)):
        was, left, right = old.get(name), mine.pieces.get(name), others.pieces.get(name)
        if left and right:
            written.append(
                _lines(was and was.lead, left.lead, right.lead)
                + _body(was, left, right, inner, identity)
            )
        elif (only := left or right) and not (was and says_the_same(was.node.data, only.node.data)):
            written.append(_shifted(only.lead + only.body, 0 if left else inner))
    head = _shifted(others.head, shift) if before and mine.head == before.head else mine.head
    return "".join([head, *written, _lines(before and before.tail, mine.tail, others.tail)])


def _split(piece: _Piece, identity: Identity) -> _Split | None:
    node, text = piece.node, piece.text
    if not node.children or node.is_flow:
        return None
    is_list = isinstance(node.children, list)
    named = (
        [(identity(one.data), one) for one in node.children]
        if is_list
        else list(node.children.items())
    )
    pieces, at, head = dict[str, _Piece](), piece.start, ""
    for name, child in named:
        start = line_start(text, child.key.start if child.key else text.rindex("-", 0, child.start))
        if not pieces:
            comments_above = re.search(r"(?m)(?:^ *(?:#.*)?\n)*\Z", text[at:start])
            head = (
                text[at : at + comments_above.start()] if comments_above and at else text[at:start]
            )
            at += len(head)
        last = max(
            child.start + len(text[child.start : child.end].rstrip()),
            child.key.end if child.key else 0,
        )
        end = line_end(text, _end_of_content(text, child, last)) + 1
        pieces[name], at = _Piece(text, at, start, end, child), end
    column = text.index("-", node.start) if is_list else named[0][1].key.start
    return (
        _Split(head, pieces, text[at : piece.end], column - line_start(text, column))
        if len(pieces) == len(named)
        else None
    )


def _end_of_content(text: str, node: Node, otherwise: int) -> int:
    """A block collection ends with its last value, and not with the comments that follow it."""
    while node.children and not node.is_flow:
        node = (
            node.children[-1]
            if isinstance(node.children, list)
            else list(node.children.values())[-1]
        )
        otherwise = max(
            node.start + len(text[node.start : node.end].rstrip()), node.key.end if node.key else 0
        )
    return otherwise


def _start_alike(mine: _Split, others: _Split) -> bool:
    """The first key of an element carries its dash."""
    (first, left), (second, right) = (
        next(iter(mine.pieces.items())),
        next(iter(others.pieces.items())),
    )
    has_dash = any(one.node.key and one.body.lstrip().startswith("- ") for one in (left, right))
    return (first == second and mine.column == others.column) or not has_dash


def _in_order(ours: list[str], theirs: list[str]) -> list[str]:
    def number(name: str) -> int:
        return int(name[1:])

    if all(map(_NUMBERED.fullmatch, ours + theirs)) and all(
        one == sorted(one, key=number) for one in (ours, theirs)
    ):
        return sorted({*ours, *theirs}, key=number)
    names = list(ours)
    for index, name in enumerate(theirs):
        if name not in ours:
            names.insert(
                next((names.index(one) for one in theirs[index + 1 :] if one in ours), len(names)),
                name,
            )
    return names


def _lines(base: str | None, ours: str, theirs: str) -> str:
    if base in (ours, theirs):
        return theirs if base == ours else ours
    known = {*ours.splitlines(), *(base or "").splitlines()}
    return ours + "".join(f"{line}\n" for line in theirs.splitlines() if line not in known)


def _shifted(text: str, shift: int) -> str:
    return (
        re.sub(r"(?m)^(?=.)", " " * shift, text)
        if shift >= 0
        else re.sub(rf"(?m)^ {{1,{-shift}}}", "", text)
    )


def _reconcile(editor: Editor, path: list[str | int], wanted: Any, identity: Identity) -> None:
    node = editor.root.at(path)
    if node and node.data == wanted:
        return
    if node and isinstance(node.data, dict) and isinstance(wanted, dict) and node.data and wanted:
        previous = ""
        for key, value in wanted.items():
            if key in node.data:
                _reconcile(editor, [*path, key], value, identity)
            else:
                editor.set([*path, key], value, after=previous)
            previous = key
        for key in node.data.keys() - wanted.keys():
            editor.remove([*path, key])
    elif (
        node
        and node.elements()
        and isinstance(wanted, list)
        and wanted
        and all(isinstance(one, dict) for one in wanted)
    ):
        _reconcile_elements(editor, path, wanted, identity)
    elif not (node and says_the_same(node.data, wanted)):
        editor.set(path, wanted)


def _reconcile_elements(
    editor: Editor, path: list[str | int], wanted: list[Any], identity: Identity
) -> None:
    def present() -> list[str]:
        node = editor.root.at(path)
        return [identity(one.data) for one in node.elements()] if node else []

    by_identity = {identity(one): one for one in wanted}
    editor.extend(path, [one for name, one in by_identity.items() if name not in present()])
    for index, name in reversed(list(enumerate(present()))):
        if name in by_identity:
            _reconcile(editor, [*path, index], by_identity.pop(name), identity)
        else:
            editor.remove([*path, index])


def _put(editor: Editor, path: Path, value: Any) -> None:
    if value not in ("", [], {}):
        holder = editor.root.at(path[:-1])
        editor.set(
            *((path, value) if holder and holder.data else (path[:-1], {str(path[-1]): value}))
        )
    elif editor.root.at(path):
        editor.remove(path)


def _located(root: Node, place: IdPath, identity: Identity) -> list[str | int]:
    path: list[str | int] = []
    for step in place:
        node = root.at(path)
        names = [identity(one) for one in as_list(node.data) if one != ""] if node and path else []
        is_element = (
            node and step in names and not (isinstance(node.data, dict) and step in node.data)
        )
        path.append(names.index(step) if is_element else step)
    return path


def _line_of(root: Node, path: Path) -> int:
    node = root.nearest(path)
    return (node.key or node).position[0]


def _with_the_comments_of_both(editor: Editor, versions: Versions, identity: Identity) -> str:
    """One that a side deleted stays deleted."""
    if all(b"#" not in data for data in versions if data):
        return editor.text
    base, ours, theirs = (
        list(_comments(piece, identity)) if data and (piece := _whole(data)) else []
        for data in versions
    )
    before, mine, others = (
        Counter(comment for comment, _ in side) for side in (base, ours, theirs)
    )
    missing = ((mine | others) - before) + (before & mine & others)
    text = editor.text
    for match in reversed(list(comments_in(text, editor.root))):
        comment, head = match[0].rstrip(), text[: match.start()].rstrip(" ")
        if comment in before and missing[comment] <= 0:
            text = head + text[match.end() + (not head or head.endswith("\n")) :]
        missing[comment] -= 1
    for comment, place in (*theirs, *ours):
        if missing[comment] > 0:
            missing[comment] -= 1
            text = _with_comment(text, comment, place, identity)
    return text


def _comments(piece: _Piece, identity: Identity) -> Iterator[tuple[str, IdPath]]:
    """Each with the value that it stands beside or above."""
    for match in comments_in(piece.text, piece.node):
        node, place, start = piece.node, list[str](), line_start(piece.text, match.start())
        while node.children:
            named = (
                node.children.items()
                if isinstance(node.children, dict)
                else ((identity(one.data), one) for one in node.children)
            )
            following = next(
                (
                    (name, one)
                    for name, one in named
                    if _end_of_content(piece.text, one, one.end) > start
                ),
                None,
            )
            if not following:
                break
            place, node = [*place, following[0]], following[1]
        yield match[0].rstrip(), tuple(place)


def _with_comment(text: str, comment: str, place: IdPath, identity: Identity) -> str:
    """On a line of its own above that value, or where that would change the file's meaning, at the top."""
    root = read_yaml(text).root
    assert root
    node = root.nearest(_located(root, place, identity))
    at = line_start(text, (node.key or node).start)
    line = text[at : line_end(text, at)]
    trial = f"{text[:at]}{line[: len(line) - len(line.lstrip())]}{comment}\n{text[at:]}"
    result = read_yaml(trial).root
    return trial if result and result.data == root.data else f"{comment}\n{text}"
