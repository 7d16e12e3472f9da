"""What a piece of code depends on, so that no cache outlives the code that filled it."""

import ast
import hashlib
import re
import sys
from functools import cache
from pathlib import Path

import clusterline

PACKAGE = Path(__file__).parent
# A wheel carries the workflow inside the package; in a checkout it is at the top.
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]
SNAKEFILE = WORKFLOW / "Snakefile"

# Parsing these statements alone takes a tenth of the time of parsing whole modules, and every job does it.
_IMPORT = re.compile(r"^[ \t]*((?:from [\w.]+ )?import (?:\([^)]*\)|(?:\\\n|.)*))", re.MULTILINE)
_FOLDER = re.compile(r'__file__\)\.parent / "(\w+)"')
# Where an import's name is not its distribution's, or it computes with another.
_DISTRIBUTIONS = {
    "arff": ["liac-arff"],
    "bs4": ["beautifulsoup4"],
    "sklearn": ["scikit-learn", "scipy"],
    "sklearn_extra": ["scikit-learn-extra"],
    "yaml": ["pyyaml"],
}
_MAIN_PACKAGES = (
    *("numpy", "scipy", "numba", "scikit-learn", "kmedoids"),
    *("pyarrow", "python-calamine", "liac-arff", "pyreadstat", "matplotlib"),
)


@cache
def fingerprint(*files: Path) -> str:
    """A digest of these files and of every module of ours that they import, directly or not."""
    return hashlib.sha256(b"".join(sorted(_digest(file) for file in _reach(files)))).hexdigest()[:16]


@cache
def packages(*files: Path) -> dict[str, str]:
    """The version of each installed package that the same code imports."""
    imported = {name.partition(".")[0] for file in _reach(files) for name in _imports(file)}
    outside = imported - {"clusterline", *sys.stdlib_module_names}
    names = sorted({name for module in outside for name in _DISTRIBUTIONS.get(module, [module])})
    return {name: found for name in names if (found := _version(name))}


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def versions() -> dict[str, str]:
    """Of clusterline, Python and the packages that results depend on."""
    found = {name: version for name in _MAIN_PACKAGES if (version := _version(name))}
    return {"clusterline": clusterline.__version__, "Python": sys.version.split()[0]} | found


def module_file(name: str) -> Path:
    """Where the module of this full name lies, if it is one."""
    path = PACKAGE.joinpath(*name.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _reach(files: tuple[Path, ...]) -> set[Path]:
    seen, waiting = set(), list(files)
    while waiting:
        if (file := waiting.pop()) not in seen:
            seen.add(file)
            waiting += _needs(file)
    return seen


@cache
def _needs(file: Path) -> list[Path]:
    modules = [module_file(name) for name in _imports(file) if name.partition(".")[0] == "clusterline"]
    # A module's data lies beside it, under the same name or in a folder that it names.
    folders = _FOLDER.findall(file.read_text(encoding="utf-8")) if file.suffix == ".py" else []
    data = [*file.parent.glob(f"{file.stem}.*"), *(path for name in folders for path in file.parent.glob(f"{name}/*"))]
    return [path for path in [*modules, *data] if path.is_file()]


@cache
def _imports(file: Path) -> set[str]:
    """The full name of all that a file imports, modules or not."""
    names: set[str] = set()
    for text in _IMPORT.findall(file.read_text(encoding="utf-8")) if file.suffix == ".py" else []:
        try:
            statement = ast.parse(text).body[0]
        except SyntaxError:  # a line of prose
            continue
        if isinstance(statement, ast.Import):
            names.update(alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            above = file.parents[statement.level - 1].relative_to(PACKAGE.parent).parts if statement.level else ()
            module = ".".join(filter(None, [*above, statement.module]))
            names.update([module], (f"{module}.{alias.name}" for alias in statement.names))
    # The package's public names are loaded on first use, from the modules that it lists.
    public = {f"clusterline.{name}": f"clusterline.{home}" for name, home in clusterline._HOMES.items()}
    return names | {home for name, home in public.items() if name in names or "clusterline.*" in names}


@cache
def _digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


@cache
def _version(distribution: str) -> str | None:
    from importlib.metadata import PackageNotFoundError, version  # slow to import, and jobs do without

    try:
        return version(distribution)
    except PackageNotFoundError:
        return None
