"""A rule's declaration, as `record explain` gives it."""

from msgspec.structs import replace

from record.model.settings import Settings
from record.rules.catalogue import OWN_RULE, Rule
from record.text.plain import collapse


def explanation(rule: Rule) -> str:
    """As Markdown."""
    removed = [f"- {line}" for line in rule.example.wrong.split("\n")]
    added = [f"+ {line}" for line in rule.example.right.split("\n")]
    diff = "\n".join([*removed, *added])
    paragraphs = [
        f"## {rule.name}",
        f"{rule.severity.capitalize()} by default. {rule.summary}",
        rule.why,
    ]
    if rule.example.files:
        paragraphs += [f"```yaml\n{rule.example.files}\n```", "The fix:", f"```diff\n{diff}\n```"]
    else:
        paragraphs.append(f"To see its matches, run: record query {rule.name}")
    return "\n\n".join(paragraphs) + "\n"


def own_rules(settings: Settings) -> list[Rule]:
    """Each pattern that warns, as a rule that can be explained. It has no example."""
    rules = []
    for name in settings.own_rules:
        pattern = settings.patterns[name]
        why = f"It is a pattern in record.yaml, which matches `{collapse(pattern.match)}`."
        rules.append(replace(OWN_RULE, name=name, summary=collapse(pattern.warn), why=why))
    return rules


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
