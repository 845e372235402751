"""A visitor without a browser: it follows the links of a page, and sends its forms."""

import socket
import threading
from collections import defaultdict
from html.parser import HTMLParser
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
import uvicorn

from acquis.web.gate import HOST, Keys
from acquis.web.site import Site


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.status, self.headers = response.status, response.headers
        self.html = response.read().decode()
        self.tags, self.links, self._buttons, self._words = [], [], [], []
        self._forms = defaultdict(lambda: {"fields": {}})
        self._open = None
        self.feed(self.html)
        self.forms = [self._submitted(*button) for button in self._buttons]
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.append(tag)
        self._open = tag, attributes
        if tag == "a":
            self.links.append(attributes["href"])
        elif tag == "form":
            self._form = self._forms[attributes.get("id") or object()]
            self._form["action"] = attributes["action"]
        elif tag == "button":
            self._buttons.append((self._owner(attributes), attributes))
        elif tag in ("input", "textarea", "select") and "name" in attributes:
            self._field = self._owner(attributes)["fields"], attributes["name"]
            self._fill("on" if "checked" in attributes else attributes.get("value", ""))
        elif tag == "option" and "selected" in attributes:
            self._fill(attributes["value"])

    def _owner(self, attributes):
        return self._forms[attributes["form"]] if "form" in attributes else self._form

    def _fill(self, value):
        fields, name = self._field
        fields[name] = value

    @staticmethod
    def _submitted(form, button):
        """Where a press of this button goes, and with which fields."""
        pressed = {"action": button["value"]} if button.get("name") == "instead" else {}
        return form["action"], form["fields"] | pressed

    def handle_endtag(self, tag):
        self._open = None

    def handle_data(self, data):
        tag, attributes = self._open or ("", {})
        if tag == "textarea" and "name" in attributes:
            self._fill(data)
        if tag != "style":
            self._words.append(data)

    def form(self, action, **known):
        wanted = {"action": action, **known}.items()
        return next(form for form in self.forms if wanted <= form[1].items())


class Visitor:
    def __init__(self, port, keys):
        self.port, self.keys = port, keys

    def request(self, address, fields=None, headers=None):
        connection = HTTPConnection(HOST, self.port, timeout=60)
        body = None if fields is None else urlencode(fields)
        headers = {"Content-Type": "application/x-www-form-urlencoded", **(headers or {})}
        try:
            connection.request("GET" if body is None else "POST", address, body, headers)
            page = Page(connection.getresponse())
        finally:
            connection.close()
        return self.request(page.headers["Location"]) if page.status == 303 else page

    def open(self, path="/", **query):
        return self.request(self.keys.link(path, **query))

    def send(self, form, headers=None, **typed):
        address, fields = form
        return self.request(address, fields | typed, headers)


@pytest.fixture
def visitor(root):
    keys = Keys.new()
    with socket.create_server((HOST, 0)) as listener:
        port = listener.getsockname()[1]
        application = Site(str(root), keys).application(port)
        server = uvicorn.Server(uvicorn.Config(application, lifespan="off", log_config=None))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield Visitor(port, keys)
        server.should_exit = True
        thread.join()
