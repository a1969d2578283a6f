"""Write the licences of all that the program links, for the wheels and archives.

    python scripts/notices.py NOTICES.txt [GOOS ...]

With no system named, it is the one that Go builds for. A module with no licence is an error.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LEGAL = re.compile(r"licen[sc]e|copying|notice|patents", re.IGNORECASE)
STANDARD = "The Go standard library"
PREFACE = """\
The wordeq program holds the following software and data, under these terms.
It is based in part on the work of the FreeType Team, and uses freetype under the FreeType License.
"""


def go(*arguments: str, system: str = "") -> str:
    settings = {"CGO_ENABLED": "0"} | ({"GOOS": system} if system else {})
    command = ["go", *arguments]
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | settings, encoding="utf-8")


def linked_folders(systems: list[str]) -> dict[tuple[str, Path], set[Path]]:
    """Maps each module's name and root to its linked packages' folders, and all above those."""
    standard = Path(go("env", "GOROOT").strip()).resolve()
    modules = {(STANDARD, standard): {standard}}
    template = "{{with .Module}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}"
    for system in systems:
        for line in go("list", "-deps", "-f", template, "./cmd/wordeq", system=system).splitlines():
            name, root, package = line.split("\t")
            folders = [f for f in Path(package, "_").parents if f.is_relative_to(root)]
            modules.setdefault((name.strip(), Path(root)), set()).update(folders)
    return modules


def licences(folders: set[Path]) -> list[Path]:
    found = [path for folder in folders for path in folder.iterdir() if LEGAL.search(path.name)]
    found += [path for folder in found if folder.is_dir() for path in folder.iterdir()]
    return sorted(path for path in found if path.is_file() and path.suffix != ".go")


def main() -> None:
    output, *systems = sys.argv[1:]
    text = PREFACE
    for (name, root), folders in sorted(linked_folders(systems or [""]).items()):
        files = licences(folders)
        # Some systems pack Go without its licence, which is also that of golang.org/x.
        if not files and name != STANDARD:
            sys.exit(f"{name} has no licence in {root}")
        for path in files:
            text += f"\n{'=' * 79}\n{name}: {path.relative_to(root).as_posix()}\n\n"
            text += path.read_text(encoding="utf-8", errors="replace")
    Path(output).parent.mkdir(parents=True, exist_ok=True)
    Path(output).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
