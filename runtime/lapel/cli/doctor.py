"""`lapel doctor`: each part of this board, and the fix for each that is wrong."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lapel.core.files import default_home

if TYPE_CHECKING:
    from lapel.provisioning.findings import Finding

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@click.command()
@click.option("--config", "path", type=Path, help="Default: config.toml in the state folder.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(path: Path | None, as_json: bool) -> int:
    """Check each part, and name the fix. It never dials, texts or enters a PIN."""
    import asyncio
    import logging
    import os

    from lapel.provisioning.doctor import Doctor

    logging.getLogger().addHandler(logging.NullHandler())  # the findings say it all
    usual = default_home() / "config.toml"
    doctor = Doctor(default_home(), path or (usual if os.path.lexists(usual) else None))
    findings: list[Finding] = []

    async def examine() -> None:
        async for finding in doctor.findings():
            if not as_json:
                _show(finding, findings[-1].device if findings else None)
            findings.append(finding)

    asyncio.run(examine())
    failures, warnings = (sum(f.status == s for f in findings) for s in ("failed", "warning"))
    if as_json:
        click.echo(
            json.dumps({"ok": not failures, "checks": list(map(asdict, findings))}, indent=2)
        )
    else:
        click.echo(f"\n{failures} failed, {warnings} warning{'s' * (warnings != 1)}.")
    return 1 if failures else 0


def _show(finding: Finding, last_device: str | None) -> None:
    if finding.device != last_device:
        click.secho(f"\n{finding.device}", bold=True)
    status = click.style(f"{finding.status:<8}", fg=_COLOURS[finding.status])
    click.echo(f"{status} {finding.part:<16} {finding.detail}")
    if finding.fix:
        click.echo(f"{'':<25} Fix: {finding.fix}")
