from botharness.core.feature import Feature
from botharness.sessions.role_names import EVERY_ROLE
from botharness.workspace import tools
from botharness.workspace.editor import Editor
from botharness.workspace.sites import Sites
from botharness.workspace.temp import TempFolders

FEATURE = Feature(title="Workspace", services=[Editor, Sites, TempFolders], tools={tools: EVERY_ROLE})
