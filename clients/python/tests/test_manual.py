"""Runs the Python in docs/python.md."""

import re
import subprocess
import sys
from pathlib import Path

import pairingd
import pairingd.local
from pairingd.testing import DevServer

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs/python.md").read_text(encoding="utf-8")
SNIPPETS = re.findall(r"^```python\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)


def test_the_snippets_run_in_order_and_print_what_they_say(pairingd_server: DevServer) -> None:
    program = "\n".join(snippet for snippet in SNIPPETS if "def test_" not in snippet)
    program = program.replace("localhost:50051", pairingd_server.address)
    assert set(re.findall(r'Client\("(.*?)"', program)) == {pairingd_server.address}
    run = subprocess.run([sys.executable, "-c", program], cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True)
    assert run.stdout.splitlines() == re.findall(r"print\(.*\)  # (.*)", program)


def test_the_fixtures_need_no_setup_in_another_project(tmp_path: Path) -> None:
    (snippet,) = (snippet for snippet in SNIPPETS if "def test_" in snippet)
    (tmp_path / "test_mail.py").write_text(snippet)
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, check=True)


def test_every_public_name_is_in_the_manual() -> None:
    names = [*pairingd.__all__, *pairingd.local.__all__, *(name for name in dir(pairingd.Client) if name[0] != "_")]
    assert [name for name in names if not re.search(rf"\b{name}\b", MANUAL)] == []
