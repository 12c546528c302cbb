"""A test double for Bedrock. The rehearsal proves the deployment, and says nothing about any model."""

from paysupport_cli.sandbox.replies import Json, calls
from paysupport_cli.sandbox.scripted import ScriptedModel, repeat_results, tool_results


class StandIn(ScriptedModel):
    """Makes the tool call that it was given, and then chooses every fact."""

    def will_call(self, tool: str, **arguments: str) -> None:
        self.will(calls((tool, arguments)))

    def __call__(self, request: Json) -> Json:
        return repeat_results(request) if tool_results(request) else super().__call__(request)
