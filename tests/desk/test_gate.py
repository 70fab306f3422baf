"""Whom the desk answers, and what it lets its pages do."""

import httpx
from desks import assert_fit_for_people
from support import long_run


def test_it_answers_only_its_own_address_host_and_origin(moss, desk_on):
    desk = desk_on(moss)
    own_origin = f"http://127.0.0.1:{desk.port}"
    status = f"{desk.address}calls/frame/status"
    with httpx.Client(timeout=60) as client:
        assert client.post(status, headers={"Origin": own_origin}).status_code == 200
        assert client.post(status, headers={"Host": f"localhost:{desk.port}"}).status_code == 200
        refused = [
            client.get(f"{own_origin}/"),
            client.get(f"{own_origin}/static/main.js"),
            client.get(f"{own_origin}/é/"),
            client.get(desk.address[:-2] + "/"),
            client.post(f"{own_origin}/calls/frame/status"),
            client.post(status, headers={"Host": f"example.org:{desk.port}"}),
            client.post(status, headers={"Origin": "http://example.org"}),
            client.post(status, headers={"Origin": "null"}),
        ]
        assert [response.status_code for response in refused] == [403] * len(refused)
        assert client.get(status).status_code == 405
        assert client.get(f"{desk.address}notes/LIT-7.yaml").status_code == 404
        headers = client.get(desk.address).headers
    assert headers["Referrer-Policy"] == "no-referrer"
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


@long_run
def test_the_frame_is_fit_for_people(moss, desk_on):
    page = desk_on(moss).open(dark=True)
    page.keyboard.press("?")
    assert "Undo the last thing" in page.get_by_role("dialog").inner_text()
    assert_fit_for_people(page)
