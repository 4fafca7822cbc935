from botharness.chat.attachments.intake import Intake
from botharness.chat.attachments.store import FileId
from botharness.core.method import method
from botharness.core.records import Empty


@method
async def attachment_discard(intake: Intake, /, file_id: FileId) -> Empty:
    """Deletes an upload that was never sent. A file that any message carries is left alone."""
    await intake.discard(file_id)
    return Empty()
