"""Free numbers for new entries."""

from record.engine.entryfile import glance, id_from_name
from record.engine.snapshot import Snapshot
from record.model.kinds import EntryKind
from record.store.git import Git


class Numbers:
    """Hands out numbers that are free here, in every other worktree, and on every local and remote-tracking branch."""

    def __init__(self, record: Snapshot) -> None:
        registry = record.registry
        self.taken = {*record.names, *(id_from_name(path, registry) for path in record.files)}
        git, present = Git(record.root), {source.digest for source in record.files.values()}
        elsewhere: dict[str, str] = {}
        worktrees = git.other_worktrees() if git.exists else []
        for commit in (
            git.branches().union(filter(None, (one.commit("HEAD") for one in worktrees)))
            if git.exists
            else ()
        ):
            elsewhere |= {
                blob: path for path, blob in git.tree(commit).items() if blob not in present
            }
        files = [(elsewhere[blob], data) for blob, data in git.blobs(elsewhere).items()]
        for worktree in worktrees:
            paths = (worktree.root / path for path in worktree.uncommitted_entries())
            files += [(path.name, path.read_bytes()) for path in paths if path.is_file()]
        for path, data in files:
            outline = glance(data.decode("ascii", "ignore").replace("\0", ""), registry)
            self.taken.update((outline.id, *outline.aliases, id_from_name(path, registry)))
        self._last: dict[EntryKind, int] = {}

    def next(self, kind: EntryKind) -> str:
        prefix = f"{kind.prefix}-"
        if kind not in self._last:
            tails = (name.removeprefix(prefix) for name in self.taken if name.startswith(prefix))
            self._last[kind] = max((int(tail) for tail in tails if tail.isdigit()), default=0)
        self._last[kind] += 1
        while f"{prefix}{self._last[kind]}" in self.taken:
            self._last[kind] += 1
        return f"{prefix}{self._last[kind]}"
