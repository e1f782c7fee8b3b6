import subprocess
import sys

from tests.conftest import ROOT


def test_the_example_is_built_without_importing_openpyxl(tmp_path):
    script = "import sys, site_builder; site_builder.build(*sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, ROOT, tmp_path / "site"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "site_builder.tables.read" in loaded
    assert [name for name in loaded if name.startswith("openpyxl")] == []
