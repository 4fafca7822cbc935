from botharness.core.method import method
from botharness.engine.sandbox.executor import Executor
from botharness.engine.sandbox.probe import SandboxStatus


@method
async def sandbox_status(executor: Executor, /) -> SandboxStatus:
    """Which sandbox commands run in. With `none`, each one needs approval."""
    return (await executor.probed()).status
