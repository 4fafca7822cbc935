from botharness.agent.voice import settings
from botharness.agent.voice.settings import CHOICE, DEFAULT_MODELS, WHISPER, ProviderId, Transcription
from botharness.core.errors import InvalidInput
from botharness.core.extras import how_to_install
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.core.transaction import Reader, Transaction
from botharness.models import routes
from botharness.models.providers import provider_named
from botharness.models.service import Models


class VoiceSettings(Record, frozen=True):
    transcription: Transcription
    #: By provider.
    default_models: dict[str, str]
    #: Set if this machine can neither transcribe nor speak.
    how_to_install: str | None = None


@method
def voice_settings(db: Reader, /) -> VoiceSettings:
    """What transcribes the recordings that people send."""
    missing = None if settings.has_extra() else how_to_install("voice", Sentence("Voice support"))
    return VoiceSettings(CHOICE.get(db), {str(name): model for name, model in DEFAULT_MODELS.items()}, missing)


@method
def voice_set(
    tx: Transaction, models: Models, /, provider: ProviderId, model: str = "", base_url: str | None = None
) -> Transcription:
    """Chooses what transcribes. `local` is Whisper on this machine, with the model `tiny`, `base` or `small`.

    Any other provider is sent the audio, with the key that its chat models use. `compatible` needs `baseUrl`.
    """
    model, address = model.strip() or DEFAULT_MODELS[provider], None
    if provider == "local" and model not in WHISPER:
        raise InvalidInput("Choose one of these Whisper models: {models}.", models=", ".join(WHISPER))
    if provider not in ("local", "off"):
        address = routes.address_of(provider_named(provider), base_url)
        models.credentials.require(provider_named(provider), address, None)
    CHOICE.set(tx, choice := Transcription(provider, model, address))
    return choice
