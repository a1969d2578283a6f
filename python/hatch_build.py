"""Puts the program and its notices in the wheel. Go builds it, for GOOS and GOARCH."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The program is static, so on Linux any C library will do.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64.manylinux2014_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_{macos}_x86_64",
    "darwin/arm64": "macosx_{macos}_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


def oldest_macos(program: Path) -> str:
    """The version that Go's linker wrote in the program, which rises with Go's own."""
    from macholib import MachO, mach_o  # here, since only a build for macOS needs it

    commands = MachO.MachO(str(program)).headers[0].commands
    version = next(data.minos for kind, data, _ in commands if kind.cmd == mach_o.LC_BUILD_VERSION)
    return f"{version >> 16}_0"


class ProgramHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        go = shutil.which("go")
        if not go:
            raise SystemExit("wordeq is built with Go, which is not on the PATH: https://go.dev/dl")
        facts = subprocess.check_output([go, "env", "GOOS", "GOARCH"], cwd=self.root, text=True)
        system, processor = facts.split()
        name = "wordeq.exe" if system == "windows" else "wordeq"

        self.folder = tempfile.TemporaryDirectory()
        editable = version == "editable"
        program = Path(self.root, "python", "wordeq", name)
        if not editable:
            program = Path(self.folder.name, name)
            build_data["force_include"][str(program)] = f"wordeq/{name}"
            notices = str(Path(self.folder.name, "NOTICES.txt"))
            subprocess.run(
                [sys.executable, "scripts/notices.py", notices], cwd=self.root, check=True
            )
            build_data["force_include"][notices] = "wordeq/NOTICES.txt"
        command = [go, "build", "-ldflags=-s -w", "-o", str(program), "./cmd/wordeq"]
        subprocess.run(command, cwd=self.root, env={**os.environ, "CGO_ENABLED": "0"}, check=True)

        build_data["pure_python"] = False
        if platform := PLATFORMS.get(f"{system}/{processor}"):
            if system == "darwin":
                platform = platform.format(macos=oldest_macos(program))
            build_data["tag"] = f"py3-none-{platform}"
        else:
            build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
