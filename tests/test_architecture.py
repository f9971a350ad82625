"""Data flows one way, in the order that docs/architecture.md lists the folders."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "regsel_teach"
ORDER = re.findall(
    r"^\| `(\w+)/`", (ROOT / "docs/architecture.md").read_text("utf-8"), re.MULTILINE
)


def test_a_folder_imports_only_from_those_before_it():
    assert set(ORDER) == {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    backward = [
        f"{path.relative_to(PACKAGE)} imports {imported}"
        for place, folder in enumerate(ORDER)
        for path in (PACKAGE / folder).rglob("*.py")
        for imported in re.findall(r"from \.\.+(\w+)", path.read_text("utf-8"))
        if imported in ORDER[place + 1 :]
    ]
    assert backward == []


def test_numerical_work_loads_no_graphics():
    code = """
import sys, regsel_teach as rt
assert "numpy" not in sys.modules
models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
repr((models.posterior(), rt.derive("aic", models.best("aic"))))
rt.best_subsets, rt.stepwise, rt.sample_models, rt.simulate.selection
assert not {"matplotlib", "ipywidgets", "statsmodels"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_no_public_name_is_also_a_modules_name():
    """Importing such a module would hide the function, depending on what was used first."""
    for stub in PACKAGE.rglob("__init__.pyi"):
        names = re.findall(r"from \.\w[\w.]* import (\w+)", stub.read_text("utf-8"))
        assert not {path.stem for path in stub.parent.iterdir()} & set(names)
