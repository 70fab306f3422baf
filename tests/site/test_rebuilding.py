"""Building a site into a folder that already holds one."""

import shutil

import pytest
from sites import built


def test_an_unchanged_site_is_not_written_again_even_without_the_cache(moss):
    built(moss)
    shutil.rmtree(moss.path(".record-cache"))
    assert moss.json("site")["written"] == 0


def test_only_what_changed_is_written_and_only_the_sites_own_files_are_removed(moss):
    moss.add("id: LIT-8\ndate: 2026-03-02\ntitle: Ferns\n")
    moss.write("_site/CNAME", "example.org")
    built(moss)
    shutil.copy(moss.path("_site/LIT-8.html"), moss.path("_site/kept.html"))
    shutil.rmtree(moss.path(".record-cache"))
    built(moss)
    inode = moss.path("_site/NOTE-4.html").stat().st_ino

    moss.path("LIT-8").unlink()
    moss.path("_site/style.css").unlink()
    site = built(moss)
    assert {"CNAME", "kept.html", "style.css"} <= site.keys()
    assert "LIT-8.html" not in site
    assert moss.path("_site/NOTE-4.html").stat().st_ino == inode


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("_site/index.html", "Mine."),
        ("LIT-7", "id: LIT-7\n"),
        ("templates/site/work.html.j2", "{{ 1 / 0 }}"),
    ],
)
def test_a_build_that_cannot_finish_leaves_the_last_site_whole(moss, name, text):
    built(moss)
    moss.replace("ROW-12", "roof sponge", "sponge")
    moss.write(name, text)
    before = moss.files("_site")
    assert moss.run("site").code == 1
    assert moss.files("_site") == before


def test_renaming_a_folder_of_templates_makes_the_pages_again(moss):
    moss.write("templates/sites/search.html.j2", "Look here.")
    assert "did you mean site/search.html.j2" in moss.ok("site").err
    moss.path("templates/sites").rename(moss.path("templates/site"))
    assert "Look here." in built(moss)["search.html"]
