#!/usr/bin/env bash
# Uses the Python package outside the checkout, in a fresh virtual environment, in each way that it
# is installed: from this system's wheel in dist/, with --target and --user, and from a git URL.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH WORDEQ_PROGRAM
export PIP_DISABLE_PIP_VERSION_CHECK=1
python=$work/venv/bin/python

cat >job.py <<'END'
import sys
from pathlib import Path

import wordeq

assert wordeq.__file__.startswith(sys.argv[1]), wordeq.__file__
assert "gonum.org/v1/gonum" in Path(wordeq.__file__).with_name("NOTICES.txt").read_text("utf-8")
demo = wordeq.load("demo.npz")
wordeq.encode(demo.codes @ demo.atoms, demo.words).save("en.npz")
assert wordeq.SparseCoder([[1, 0], [0, 1]]).transform([[1, 2]]).tolist() == [[0, 2]]
END

# main_job FOLDER runs the package and the command that are installed there, with nothing on the PATH.
main_job() {
  rm -f ./*.npz
  PATH='' "$work/$1/bin/wordeq" demo -o demo.npz >/dev/null
  PATH='' "$python" job.py "$work/$1"
  PATH='' "$work/$1/bin/wordeq" show en.npz hurricane | grep '^hurricane = .*explains'
}

"${PYTHON:-python3}" -m venv venv
"$python" -m pip install -q numpy scipy
wheel=(--no-index --find-links "$repo/dist" wordeq)

PATH='' "$python" -m pip install -q "${wheel[@]}"
main_job venv
"$python" -m pip uninstall -qy wordeq

"$python" -m pip install -q --no-deps --target target "${wheel[@]}"
PYTHONPATH=$work/target main_job target

"$python" -m pip install -q "git+file://$repo"
main_job venv
"$python" -m pip uninstall -qy wordeq

# pip allows --user only in an environment that sees the system's packages.
"${PYTHON:-python3}" -m venv --system-site-packages --without-pip venv
export PYTHONUSERBASE=$work/user
"$python" -m pip install -q --user --no-warn-script-location "${wheel[@]}"
main_job user
