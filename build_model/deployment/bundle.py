"""Stage a folder that holds what the app needs and nothing else.

rsconnect uploads whatever is in a folder, so each file here is named or reached by an import.
"""

import ast
import shutil
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import nextword
from nextword.folder import EVALUATION, MANIFEST, ModelFolder, shipped_model
from nextword.signals import SIGNALS

_LIBRARIES = ("shiny", "numpy", "pyarrow")
_SCRIPTS = ("dom", "editor", "page", "play", "reasons", "suggestions", "voice")
_PAGE_FILES = (
    *("index.html", "passages.txt", "static/page.css", "static/icon.svg"),
    *(f"static/{name}.js" for name in _SCRIPTS),
)


def stage(folder: Path, model: ModelFolder) -> None:
    """Fill an empty folder. Links are followed, since rsconnect would send them without content."""
    root = Path(nextword.__file__).parent.parent
    entry = shipped_model().parent / "app.py"
    package = [*_modules_used(entry, root), *(root / "nextword/web" / name for name in _PAGE_FILES)]
    of_model = [MANIFEST, *model.manifest["files"], *([EVALUATION] if model.evaluation() else [])]
    files = {Path("app.py"): entry} | {path.relative_to(root): path for path in package}
    for name, source in (
        files | {Path("model", name): model.path / name for name in of_model}
    ).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
    (folder / "requirements.txt").write_text("".join(f"{pin}\n" for pin in _pins()))


def _modules_used(entry: Path, root: Path) -> set[Path]:
    """The package's files that `entry` imports, directly or not, and the signals it may load."""
    waiting, found = [*_imports(entry), *(f"nextword.signals.{name}" for name in SIGNALS)], set()
    while waiting:
        module = waiting.pop()
        base = root.joinpath(*module.split("."))
        for path in (base / "__init__.py", base.with_suffix(".py")):
            if module.split(".")[0] == "nextword" and path.is_file() and path not in found:
                found.add(path)
                waiting += [module.rpartition(".")[0] or module, *_imports(path)]
    return found


def _imports(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{name.name}" for name in node.names if name.name.islower())


def _pins() -> list[str]:
    """The app's libraries and theirs, at the versions that are installed, and so were checked."""
    waiting, versions = list(_LIBRARIES), {}
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in versions:
            versions[name] = metadata.version(name)
            needs = map(Requirement, metadata.requires(name) or [])
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return [f"{name}=={version}" for name, version in sorted(versions.items())]
