"""Running the desk as its user does, and checking what it shows."""

import re
import signal
import subprocess

import httpx
from axe_playwright_python.sync_playwright import Axe
from support import COMMAND, PROJECT

LAPTOP = {"width": 1280, "height": 720}
# What a person at the desk never needs to know.
JARGON = re.compile(r"\b(?:LIT|NOTE|ROW)-\w+|(?i:\b(?:yaml|bearings?|errat\w+|challeng\w+)\b)")


class RunningDesk:
    """`record desk` in a process of its own."""

    def __init__(self, folder, arguments, new_context):
        self.folder = folder
        self._new_context = new_context
        self._context = None
        self.faults = []
        self.start(*arguments)

    def start(self, *arguments):
        command = [*COMMAND, "-C", self.folder.root, "desk", "--no-browser", *map(str, arguments)]
        self._process = subprocess.Popen(command, cwd=PROJECT, stdout=subprocess.PIPE, text=True)
        found = re.search(r"http://127\.0\.0\.1:(\d+)/\S+", self._process.stdout.readline())
        assert found, "the desk did not start"
        self.address = found[0]
        self.port = int(found[1])

    def stop(self, how=signal.SIGINT):
        self._process.send_signal(how)
        self._process.communicate(timeout=20)

    def answer(self, name, /, **request):
        """The whole answer to a call, with no browser. It has a `result` or a `refusal`."""
        response = httpx.post(f"{self.address}calls/{name}", json=request, timeout=60)
        return response.raise_for_status().json()

    def call(self, name, /, **request):
        answer = self.answer(name, **request)
        assert "refusal" not in answer, answer
        return answer["result"]

    def refusal(self, name, /, **request):
        refusal = self.answer(name, **request)["refusal"]
        assert not JARGON.search(refusal["message"]), refusal
        return refusal

    def open(self, place="", *, dark=False):
        """A new tab of one browser, at a place such as `ideas`, once the screen is drawn."""
        if not self._context:
            self._context = self._new_context(viewport=LAPTOP)
            self._context.set_default_timeout(15_000)
        page = self._context.new_page()
        page.emulate_media(color_scheme="dark" if dark else "light")
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", self._note_errors)
        page.on("request", self._note_outside_requests)
        page.goto(f"{self.address}#{place}")
        page.wait_for_selector("main h1", state="attached")
        return page

    def close(self):
        if self._context:
            self._context.close()
        if self._process.poll() is None:
            self.stop()

    def _note_errors(self, message):
        # Some tests stop the desk while a page is open.
        is_of_a_stopped_desk = "net::ERR_" in message.text or "status of 403" in message.text
        if message.type == "error" and not is_of_a_stopped_desk:
            self.faults.append(message.text)

    def _note_outside_requests(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:")):
            self.faults.append(request.url)


class HeldCall:
    """Keeps back the page's next call of a name."""

    def __init__(self, page, name):
        self._page = page
        self._routes = []
        page.route(f"**/calls/{name}", lambda route: self._routes.append(route), times=1)

    def wait_until_made(self):
        for _ in range(300):
            if self._routes:
                return
            self._page.wait_for_timeout(50)
        raise AssertionError("the call was never made")

    def release(self):
        self.wait_until_made()
        self._routes[0].continue_()


def let_the_page_act(page):
    """Gives it time to go wrong. No event says that a page is rightly doing nothing."""
    page.wait_for_timeout(700)


def assert_fit_for_people(page):
    """The page passes axe, fits the window's width, and shows no id or term of art."""
    report = Axe().run(page, options={"preload": False}).response
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in report["violations"]] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert JARGON.findall(page.inner_text("body")) == []
