"""A rule's declaration, as `record explain` gives it. docs/rules.md is made from this."""

from record.rules.catalogue import Rule


def explanation(rule: Rule) -> str:
    """As Markdown."""
    removed = [f"- {line}" for line in rule.example.wrong.split("\n")]
    added = [f"+ {line}" for line in rule.example.right.split("\n")]
    diff = "\n".join([*removed, *added])
    paragraphs = [
        f"## {rule.name}",
        f"{rule.severity.capitalize()} by default. {rule.summary}",
        rule.why,
        f"```yaml\n{rule.example.files}\n```",
        "The fix:",
        f"```diff\n{diff}\n```",
    ]
    return "\n\n".join(paragraphs) + "\n"


def as_json(rule: Rule) -> dict[str, str]:
    return {
        "name": rule.name,
        "summary": rule.summary,
        "why": rule.why,
        "example": rule.example.files,
        "wrong": rule.example.wrong,
        "right": rule.example.right,
        "default": rule.severity,
    }
