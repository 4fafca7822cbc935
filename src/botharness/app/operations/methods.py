from botharness.app.operations.report import HostReport, Reporter
from botharness.core.method import method


@method
def host_report(reporter: Reporter, /) -> HostReport:
    """How the Host is doing, as `botharness status` shows it. It names no Bot and quotes no message."""
    return reporter.report()
