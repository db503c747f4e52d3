"""Converting a workbook to xlsx with LibreOffice, where it is installed."""

import os
import shutil
import subprocess
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from xlgain.files.limits import MAX_WORK_SECONDS

from .book import Kind

SECONDS_TO_CONVERT = MAX_WORK_SECONDS // 2
"""The rest of the file's time is for its values, which are read even if LibreOffice hangs."""

_SETTINGS = (
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "MacroSecurityLevel", "3"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Calc/Content/Update", "Link", "1"),  # Never.
    ("Calc/Formula/Load", "ODFRecalcMode", "1"),  # Never: keep the values that the author saw.
)


def find_office() -> Path | None:
    """Return LibreOffice's program. Its installers for Windows and Mac leave it off the PATH."""
    if found := shutil.which("soffice") or shutil.which("libreoffice"):
        return Path(found)
    windows = (os.environ.get(name) for name in ("PROGRAMW6432", "PROGRAMFILES", "PROGRAMFILES(X86)"))
    places = [
        *(Path(folder, "LibreOffice/program/soffice.exe") for folder in windows if folder),
        *(folder / "Applications/LibreOffice.app/Contents/MacOS/soffice" for folder in (Path("/"), Path.home())),
        *sorted(Path("/opt").glob("libreoffice*/program/soffice"), reverse=True),
    ]
    return next((place for place in places if place.is_file()), None)


def to_xlsx(content: bytes, kind: Kind) -> bytes | None:
    """Return the workbook as xlsx, or None if LibreOffice is absent or fails. No macro runs and no link is followed."""
    office = find_office()
    return _convert(office, content, kind) if office else None


@lru_cache(maxsize=1)  # A file that is marked is converted for reading, and again for its copy.
def _convert(office: Path, content: bytes, kind: Kind) -> bytes | None:
    with TemporaryDirectory(prefix="xlgain-", ignore_cleanup_errors=True) as scratch:
        source, profile = Path(scratch, f"book.{kind}"), Path(scratch, "profile")
        source.write_bytes(content)
        # A profile of its own keeps the run apart from the user's settings, and from a LibreOffice that is open.
        _write_profile(profile)
        options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore", "--convert-to", "xlsx"]
        try:
            subprocess.run(
                [office, *options, "--outdir", scratch, source],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=SECONDS_TO_CONVERT,
                check=True,
            )
            return source.with_suffix(".xlsx").read_bytes()
        except (OSError, subprocess.SubprocessError):
            return None


def _write_profile(profile: Path) -> None:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(
        f'<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>',
        encoding="utf-8",
    )
