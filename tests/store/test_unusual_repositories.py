"""Git repositories in states, and of shapes, that the commands must cope with."""

from support import Folder


def test_a_file_that_is_only_announced_to_git_is_not_judged(moss):
    moss.commit()
    moss.write("notes/NOTE-9.yaml", "id: NOTE-9\n")
    moss.git("add", "--intent-to-add", "notes/NOTE-9.yaml")
    assert moss.run("validate", "--staged").code == 0


def test_gits_own_reason_for_refusing_a_repository_is_given(moss, monkeypatch):
    moss.commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert "dubious ownership" in moss.run("validate", "--staged").err


def test_a_manuscript_beside_the_record_is_named_from_the_top_of_the_repository(moss):
    repository = Folder(moss.root.parent)
    repository.git("init")
    repository.write("main.tex", r"\cite{nobody}")
    result = moss.ok("manuscript", "../main.tex", "--format", "github")
    assert "file=main.tex," in result.out
