from typing import Annotated, NoReturn

from msgspec import Meta

from botharness.agent.decisions import store as decisions
from botharness.chat.messaging.cards import SecretRequestCard
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.tool import tool
from botharness.engine.sessions.toolbox import ToolCall
from botharness.tools.network import vault


@tool(family="secrets")
def secret_request(
    call: ToolCall,
    secrets: Secrets,
    /,
    name: str,
    sites: Annotated[list[str], Meta(max_length=50)],
    reason: Annotated[str, Meta(max_length=2000)] = "",
) -> NoReturn:
    """Ask the Human for a token, API key or password that your commands need. Never ask for one in chat.

    Commands then use it as the variable `name`, such as GH_TOKEN, in requests to `sites`, such as api.github.com.
    """
    card = SecretRequestCard(call.session.id, vault.parse_name(name), vault.parse_sites(sites), secrets.redact(reason))
    question = Sentence("May I have the secret {name}?", name=card.name)
    raise decisions.asking(call, card, Sentence("{question}\n{detail}", question=question, detail=card.reason))
