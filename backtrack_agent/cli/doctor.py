"""`backtrack doctor`."""

import typer

from backtrack_agent.cli.options import (
    ApiKeyEnvFlag,
    BaseUrlFlag,
    ConfigFlag,
    DeviceFlag,
    DialectFlag,
    ModelFlag,
    PromptFlag,
    agent_config,
)
from backtrack_agent.cli.output import JsonFlag, print_json, progress, say

_STYLES = {"ok": "green", "warning": "yellow", "failed": "red", "skipped": "dim"}


def doctor(
    device: DeviceFlag = None,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    dialect: DialectFlag = None,
    prompt: PromptFlag = None,
    api_key_env: ApiKeyEnvFlag = None,
    config: ConfigFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Check adb or the browser, the device and the model, and say how to fix what fails."""
    from backtrack_agent.checks import run_checks

    checks = []
    settings = agent_config(config, model, base_url, dialect, prompt=prompt, api_key_env=api_key_env)
    for check in run_checks(device, settings):
        checks.append(check)
        (progress if as_json else say)(f"{check.status:<8} {check.name:<12} {check.detail}", _STYLES[check.status])
    failed = [check for check in checks if check.status == "failed"]
    if as_json:
        listed = [{"name": check.name, "status": check.status, "detail": check.detail} for check in checks]
        print_json({"ok": not failed, "checks": listed})
    if failed:
        raise typer.Exit(2 if any(check.bad_input for check in failed) else 3)
