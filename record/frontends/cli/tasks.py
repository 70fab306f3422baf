"""The list of commands in `record --help`, grouped by what a person has come to do."""

from typing import Any

from typer.core import TyperGroup

# The everyday tasks come first.
_COMMANDS_BY_TASK = {
    "Start": ("desk", "init", "import", "add"),
    "File what you read": ("new", "set", "remove", "validate"),
    "Find who had an idea": ("search", "suggest", "next", "show"),
    "Write it up": ("render", "export", "manuscript", "site", "serve", "graph"),
    "Correct a mistake": ("correct", "impact", "review", "log", "refresh"),
    "Work with others and with agents": ("mcp", "signoff", "merge"),
    "Look after the record": ("query", "rename", "combine", "explain", "schema", "lsp"),
}
# So a new query is listed, though it has no place above.
_OTHER_TASKS = "Other commands"


class GroupedByTask(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        unlisted = dict(self.commands)
        width = max(map(len, unlisted), default=0)
        tasks = {**_COMMANDS_BY_TASK, _OTHER_TASKS: tuple(unlisted)}
        for task, names in tasks.items():
            rows = []
            for name in names:
                command = unlisted.pop(name, None)
                if command:
                    # The formatter wraps a long summary, so none need be cut short.
                    summary = command.get_short_help_str(limit=200)
                    rows.append((name.ljust(width), summary))
            if rows:
                with formatter.section(task):
                    formatter.write_dl(rows)
