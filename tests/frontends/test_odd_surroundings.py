"""Commands in a locale that is not UTF-8, and among files that are not plain files."""

import os
import subprocess

from support import COMMAND, WHY


def output_in_the_c_locale(folder, *arguments):
    environment = os.environ | {"LANG": "C", "LC_ALL": "C"}
    process = subprocess.run(
        [*COMMAND, *arguments], cwd=folder.root, capture_output=True, env=environment
    )
    assert process.returncode == 0, process.stderr
    # That is how a byte that could not be decoded would be printed.
    assert b"\\udc" not in process.stdout
    return process.stdout.decode()


def test_accents_in_names_and_arguments_survive_the_c_locale(moss):
    moss.path("NOTE-4").rename(moss.path("notes/lecture n°4.yaml"))
    output_in_the_c_locale(moss, "correct", "NOTE-4.C1", "--now", "Été ≤ 1.", *WHY)
    output_in_the_c_locale(moss, "validate")
    output_in_the_c_locale(moss, "site")
    assert "Été ≤ 1." in output_in_the_c_locale(moss, "render")


def test_links_to_folders_that_form_a_loop_do_no_harm(moss):
    moss.path("notes/loop").symlink_to(".")
    moss.path("notes/up").symlink_to("..")
    moss.ok("correct", "NOTE-4.C1", "--was", "twenty", "--now", "twelve", *WHY)
    moss.ok("validate")
    moss.ok("site")
    assert "twelve" in moss.ok("render").out


def test_a_named_pipe_and_a_link_to_itself_are_reported_as_errors(moss):
    moss.path("notes/self.yaml").symlink_to("self.yaml")
    os.mkfifo(moss.path("notes/pipe.yaml"))
    assert [error["path"] for error in moss.errors()] == ["notes/pipe.yaml", "notes/self.yaml"]
