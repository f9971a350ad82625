"""The wheel holds the whole package, the data and the students' notebooks, and no master.

It asks for all that it imports, in versions that Colab has.
"""

import ast
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
BUILD = "from setuptools import build_meta; build_meta.build_wheel('dist')"


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in paths}


def test_the_wheel_holds_everything_but_the_instructors_folder(tmp_path):
    for name in ("regsel_teach", "datasets", "lessons"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pyc*", ".*"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    lessons = files_in(tmp_path / "lessons")
    private = {name for name in lessons if name.startswith("instructor/")}
    expected = {
        *files_in(tmp_path / "regsel_teach"),
        *(f"datasets/{name}" for name in files_in(tmp_path / "datasets")),
        *(f"lessons/{name}" for name in lessons - private),
    }
    done = subprocess.run([sys.executable, "-c", BUILD], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(*(tmp_path / "dist").glob("*.whl")) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
    settings = "etc/jupyter/jupyter_server_config.d/regsel-teach.json"
    shipped.remove(f"regsel_teach-{PROJECT['version']}.data/data/{settings}")
    assert private
    assert shipped == {f"regsel_teach/{name}" for name in expected}


def imported_by(folder):
    """The top-level names in the absolute imports of a folder's modules."""
    names = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names}


@pytest.mark.parametrize(("folder", "extra"), [("regsel_teach", None), ("tests", "test")])
def test_whatever_is_imported_is_declared(folder, extra):
    required = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"].get(extra, [])]
    declared = {canonicalize_name(Requirement(line).name) for line in required}
    providers = packages_distributions()
    outside = imported_by(ROOT / folder) - sys.stdlib_module_names - {"regsel_teach", "tests"}
    undeclared = [
        name for name in outside if declared.isdisjoint(map(canonicalize_name, providers[name]))
    ]
    assert undeclared == []


def test_colabs_versions_meet_every_requirement():
    lines = (ROOT / ".ci/colab-versions.txt").read_text("utf-8").splitlines()
    pins = (line.split("==") for line in lines if not line.startswith("#"))
    in_colab = {canonicalize_name(name): version for name, version in pins}
    unmet = [
        str(wanted)
        for wanted in map(Requirement, PROJECT["dependencies"])
        if (version := in_colab.get(canonicalize_name(wanted.name)))
        and version not in wanted.specifier
    ]
    assert unmet == []
