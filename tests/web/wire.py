"""What passes between browser and bank. It sits at the server, as Playwright cannot read Firefox's bodies."""

from dataclasses import dataclass, field
from io import BytesIO

from werkzeug.wrappers import Request, Response

from tests.harness import Bank


@dataclass
class Wire:
    bank: Bank
    exchanges: list = field(default_factory=list)
    changes: list = field(default_factory=list)  # each is given every request and its response

    def __call__(self, environ, start_response):
        request = Request(environ)
        environ["wsgi.input"] = BytesIO(request.get_data())
        response = Response.from_app(self.bank.gateway, environ, buffered=True)  # a test may have redeployed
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
