"""What passes between browser and bank. It sits at the server, as Playwright cannot read Firefox's bodies."""

import re
from dataclasses import dataclass, field
from io import BytesIO

from werkzeug.wrappers import Request, Response

from tests.harness import Bank


@dataclass
class Wire:
    bank: Bank
    exchanges: list = field(default_factory=list)
    changes: list = field(default_factory=list)  # each is given every request and its response
    page_sizes: dict = field(default_factory=dict)  # by a pattern of paths
    down_once: list = field(default_factory=list)  # paths

    def __call__(self, environ, start_response):
        request = Request(environ)
        environ["wsgi.input"] = BytesIO(request.get_data())
        for pattern, size in self.page_sizes.items():
            if re.search(pattern, request.path):
                environ["QUERY_STRING"] += f"&limit={size}"
        if request.path in self.down_once:
            self.down_once.remove(request.path)
            response = Response(status=503)
        else:
            response = Response.from_app(self.bank.gateway, environ, buffered=True)
        for change in list(self.changes):
            change(request, response)
        self.exchanges.append((request, response))
        return response(environ, start_response)

    def requests(self, ending):
        return [request for request, _ in self.exchanges if request.path.endswith(ending)]

    def replies(self, ending):
        return [response.json for request, response in self.exchanges if request.path.endswith(ending)]

    def lose_the_next_reply(self, ending):
        """The bank acts, and only the start of its answer arrives."""

        def cut_short(request, response):
            if request.path.endswith(ending):
                self.changes.remove(cut_short)
                response.data = response.data[:1]

        self.changes.append(cut_short)
