"""Amazon Bedrock and Google Vertex AI, with a key or with the cloud credentials of this machine."""

import re
import ssl
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from botharness.core.extras import require_extra
from botharness.core.sentences import Sentence
from botharness.models.interface import ModelError, Route
from botharness.models.server import CONNECT_SECONDS, SILENCE_SECONDS, Server, bearer
from botharness.models.vendors.clients import Connected, google_options

if TYPE_CHECKING:
    from httpx2 import AsyncClient

#: Each cloud's own addresses, with the region as a group.
BEDROCK_ADDRESS = r"https://(?:[\w-]+\.)?bedrock-runtime(?:-fips)?\.([a-z]+(?:-[a-z]+)+-\d)(?:\.vpce)?\.amazonaws\.com"
VERTEX_ADDRESS = r"https://(?:([\w-]+)-aiplatform|aiplatform(?:\.(\w+)\.rep)?)\.googleapis\.com"

_MOST_IDLE_CONNECTIONS = 64


def regional_address(provider_id: str, environment: Mapping[str, str]) -> str | None:
    """For the region that the cloud's own tools would use."""
    if provider_id == "bedrock" and (region := environment.get("AWS_REGION") or environment.get("AWS_DEFAULT_REGION")):
        return f"https://bedrock-runtime.{region}.amazonaws.com"
    if provider_id == "vertex" and (region := environment.get("GOOGLE_CLOUD_LOCATION")) and region != "global":
        host = f"{region}-aiplatform" if "-" in region else f"aiplatform.{region}.rep"
        return f"https://{host}.googleapis.com"
    return None


def bedrock(server: Server, route: Route, _: "AsyncClient") -> Connected:
    require_extra("bedrock", "boto3", "Amazon Bedrock")
    from botocore import UNSIGNED
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError
    from botocore.session import Session
    from pydantic_ai.models.bedrock import BedrockConverseModel, BedrockModelSettings
    from pydantic_ai.providers.bedrock import BedrockProvider

    config = Config(
        signature_version=UNSIGNED if server.api_key else "v4",
        retries={"total_max_attempts": 1},
        proxies=dict.fromkeys(("http", "https"), server.proxy) if server.proxy else {},
        connect_timeout=CONNECT_SECONDS,
        read_timeout=SILENCE_SECONDS,
        max_pool_connections=_MOST_IDLE_CONNECTIONS,
    )
    try:
        session = Session()
        if not server.api_key and not session.get_credentials():
            raise _no_credentials("Amazon Bedrock", "aws configure")
        client = session.create_client(
            "bedrock-runtime",
            region_name=_region(BEDROCK_ADDRESS, server) or session.get_config_variable("region") or "us-east-1",
            endpoint_url=server.base_url,
            verify=session.get_config_variable("ca_bundle") or ssl.get_default_verify_paths().cafile,
            config=config,
        )
    except (BotoCoreError, ClientError) as error:
        raise ModelError("model-auth", str(error)) from None
    settings = BedrockModelSettings(cache=True, extra_headers=bearer(server.api_key) if server.api_key else {})
    return BedrockConverseModel(route.model, provider=BedrockProvider(bedrock_client=client)), settings


def vertex(server: Server, route: Route, http: "AsyncClient") -> Connected:
    from google.genai import Client
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google_cloud import GoogleCloudProvider

    login = {"api_key": server.api_key} if server.api_key else _google_login(server)
    client = Client(vertexai=True, http_options=google_options(server, http, "v1beta1"), **login)
    return GoogleModel(route.model, provider=GoogleCloudProvider(client=client)), {"max_retries": 0}


def _google_login(server: Server) -> dict[str, Any]:
    import google.auth
    from google.auth.exceptions import GoogleAuthError

    try:
        credentials, project = google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])
    except GoogleAuthError:
        raise _no_credentials("Google Vertex AI", "gcloud auth application-default login") from None
    if not project:
        raise ModelError("model-auth", Sentence("Set GOOGLE_CLOUD_PROJECT to your project, and restart the Host."))
    return {"credentials": credentials, "project": project, "location": _region(VERTEX_ADDRESS, server) or "global"}


def _region(pattern: str, server: Server) -> str | None:
    found = re.fullmatch(pattern, server.base_url)
    return found[found.lastindex] if found and found.lastindex else None


def _no_credentials(name: str, command: str) -> ModelError:
    return ModelError(
        "model-auth",
        Sentence(
            "{name} found no credentials. Enter an API key in Settings, or run `{command}` on the Host's machine.",
            name=name,
            command=command,
        ),
    )
