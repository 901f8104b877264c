import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from ispace.console.server import TOKEN_HEADER, ConsoleServer
from ispace_hand.errors import InputError
from ispace_hand.postures import user_name

OURS = {TOKEN_HEADER: "", "Content-Type": "application/x-www-form-urlencoded"}


class Backend:
    def __init__(self):
        self.calls = []

    def state(self):
        return {"state": "armed"}

    def stop(self):
        self.calls.append("stop")

    def teach(self, name):
        self.calls.append(user_name(name))


@pytest.fixture
def serve():
    servers, backend = [], Backend()

    def start(host="127.0.0.1", port=0, token=""):
        servers.append(ConsoleServer(backend, host, port, token))
        return urlsplit(servers[-1].url), backend

    yield start
    for server in servers:
        server.close()


def ask(address, method, path, headers=None, body=None):
    connection = HTTPConnection("127.0.0.1", address.port, timeout=20)
    connection.request(method, path, body, headers or {})
    response = connection.getresponse()
    return response.status, response.read().decode(), response.headers


def test_our_page_can_read_stop_and_teach_and_nothing_else(serve):
    address, backend = serve()
    assert json.loads(ask(address, "GET", "/api/state", OURS)[1]) == {"state": "armed"}
    assert ask(address, "POST", "/api/stop", OURS)[0] == 204
    assert ask(address, "POST", "/api/teach", OURS, "name=Rock")[0] == 202
    assert ask(address, "POST", "/api/teach", OURS, "name=")[0] == 400
    assert ask(address, "POST", "/api/teach", OURS, "name=" + "x" * 9000)[0] == 413
    assert ask(address, "POST", "/api/arm", OURS)[0] == 404
    assert backend.calls == ["stop", "rock"]


@pytest.mark.parametrize(
    "headers", [{}, OURS | {"Origin": "http://other.invalid"}, OURS | {"Host": "other.invalid"}]
)
def test_another_sites_page_cannot_call_it(serve, headers):
    address, backend = serve()
    for method, path in (("GET", "/api/state"), ("POST", "/api/teach"), ("OPTIONS", "/api/stop")):
        status, _, answer = ask(address, method, path, headers)
        assert (status, answer["Access-Control-Allow-Origin"]) == (403, None)
    assert not backend.calls


def test_the_page_loads_nothing_from_outside_and_cannot_be_framed(serve):
    policy = ask(serve()[0], "GET", "/")[2]["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy


def test_any_other_address_needs_a_token(serve):
    address, _ = serve("0.0.0.0")
    assert len(address.fragment) >= 20
    statuses = [
        ask(address, "GET", "/api/state", {TOKEN_HEADER: token})[0]
        for token in ("", "wrong", address.fragment)
    ]
    assert statuses == [403, 403, 200]


def test_a_port_in_use_is_named(serve):
    with pytest.raises(InputError, match="console_port"):
        serve(port=serve()[0].port)
