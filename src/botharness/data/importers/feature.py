from botharness.core.feature import Feature
from botharness.data.importers.service import Importer

FEATURE = Feature(title="Importing from other programs", services=[Importer])
