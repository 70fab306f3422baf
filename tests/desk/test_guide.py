"""The steps of docs/desk.md, done in Chromium as the guide words them."""

import re

import docx
from desks import assert_fit_for_people
from guides import code_blocks, numbered_steps
from playwright.sync_api import expect
from selections import drag_over
from support import PROJECT, Folder

NAME = r"\*\*([^*]+)\*\*"
WORDS = r"“([^”]+)”"
# How the guide words each act, by the method of Reader that does it.
WORDINGS = {
    "type": rf"[Uu]nder {NAME} type {WORDS}(?: and {WORDS})?",
    "pick_files": rf"[Pp]ress {NAME}, and pick `([^`]+)` and `([^`]+)`",
    "press": rf"[Pp]ress {NAME}",
    "go_to": rf"Go to {NAME}",
    "open_cell": rf"open the cell of {NAME} under {NAME}",
    "select": rf"Select {WORDS}",
    "choose": rf"choose {NAME}",
    "see": rf"It says {WORDS}",
}
ANY_ACT = re.compile("|".join(f"(?P<{act}>{wording})" for act, wording in WORDINGS.items()))


class Reader:
    """Someone who does just what the guide says, and finds each thing by its name on the screen."""

    def __init__(self, page, folder):
        self.page = page
        self.folder = folder
        self.downloads = []
        self._field = None
        self._paper = ""

    def follow(self, step):
        assert not re.search("[*“]", ANY_ACT.sub("", step)), f"an act is not understood in: {step}"
        for found in ANY_ACT.finditer(step):
            act = found.lastgroup
            arguments = re.match(WORDINGS[act], found[0]).groups()
            getattr(self, act)(*filter(None, arguments))

    def type(self, label, *lines):
        self._field = self.page.get_by_label(label, exact=True)
        self._field.fill("\n".join(lines))

    def pick_files(self, name, *files):
        with self.page.expect_file_chooser() as chooser:
            self.press(name)
        chooser.value.set_files([PROJECT / "practice/papers" / file for file in files])
        expect(self.page.locator(".choice")).to_have_count(len(files), timeout=60_000)

    def press(self, name):
        if self._field:
            self._send_form(name)
        elif name == "Download":
            with self.page.expect_download(timeout=60_000) as download:
                self._control(name).click()
            self.downloads.append(download.value)
        else:
            self._control(name).click()
            if name == "Next part":
                expect(self.page.locator(".outcome")).to_have_count(0)

    def _send_form(self, name):
        """Several forms may have such a button. This is the one that was typed in."""
        form = self.page.locator("form", has=self._field)
        form.get_by_role("button", name=name, exact=True).click()
        expect(self._field).to_have_count(0)
        self._field = None

    def _control(self, name):
        link = self.page.get_by_role("link", name=name)
        return self.page.get_by_role("button", name=name).or_(link)

    def go_to(self, screen):
        self.page.get_by_role("link", name=screen, exact=True).click()
        expect(self.page.locator("main")).to_have_attribute("data-screen", screen.lower())

    def open_cell(self, work, part):
        line = self.page.get_by_role("row", name=work)
        expect(line).to_be_visible()
        headings = self.page.locator(".part-number").all_inner_texts()
        line.get_by_role("cell").nth(headings.index(part)).click()
        expect(self.page.locator(".stroke.passage").first).to_be_in_viewport()
        self._paper = f"papers/{work.lower().replace(' ', '')}.pdf"

    def select(self, words):
        drag_over(self.page, self.folder, self._paper, words)

    def choose(self, name):
        self.page.get_by_role("radio", name=name).check()

    def see(self, words):
        expect(self.page.locator("main")).to_contain_text(words)
        assert_fit_for_people(self.page)


def test_the_guide_leads_from_an_empty_folder_to_a_table_for_a_paper(tmp_path, desk_on):
    assert code_blocks("desk.md") == [("sh", "record desk\n")]
    root = tmp_path / "thesis"
    root.mkdir()
    folder = Folder(root)
    page = desk_on(folder).open()
    reader = Reader(page, folder)

    for step in numbered_steps("desk.md"):
        reader.follow(step)

    (download,) = reader.downloads
    (table,) = docx.Document(download.path()).tables
    work, *signs = [cell.text for cell in table.rows[-1].cells]
    assert work.startswith("Marsh (2012)")
    assert signs == ["✓", "×"]

    reader.go_to("Ideas")
    evidence = page.get_by_role("figure")
    expect(evidence).to_contain_text("A dried cushion regains its full capacity")
    evidence.get_by_role("link", name="Marsh 2012, p. 2").click()
    expect(page.locator(".stroke.claim.shown").first).to_be_in_viewport()
