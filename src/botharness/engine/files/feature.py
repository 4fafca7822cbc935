from botharness.core.feature import Feature
from botharness.engine.files import tools
from botharness.engine.files.editor import Editor
from botharness.engine.files.leases import Leases
from botharness.engine.files.sites import Sites
from botharness.engine.files.temp import TempFolders
from botharness.engine.sessions.role_names import EVERY_ROLE

FEATURE = Feature(title="Workspace", services=[Leases, Editor, Sites, TempFolders], tools={tools: EVERY_ROLE})
