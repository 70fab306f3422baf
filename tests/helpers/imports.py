"""Running `record import` in a test."""


def import_file(folder, name, content, *options):
    """Writes a file under in/ and imports it. The result holds the JSON report."""
    if isinstance(content, str):
        content = content.encode()
    folder.write(f"in/{name}", content)
    return import_path(folder, f"in/{name}", *options)


def import_path(folder, path, *options):
    return folder.run("import", path, *options, "--format", "json")


def counts(result):
    """The counts of a report, without those that are zero."""
    report = result.json
    return {name: report[name] for name in ("added", "matched", "skipped") if report[name]}


def problems(result):
    """The message of each problem in a report."""
    return [problem["message"] for problem in result.json["problems"]]
