"""Install spaCy pipelines into this Python: from spaCy's releases, or else from conda-forge."""

import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory


def from_spacy(name: str) -> bool:
    command = [sys.executable, "-m", "spacy", "download", name]
    return subprocess.run(command, capture_output=True).returncode == 0


def from_conda_forge(name: str) -> None:
    conda = shutil.which("micromamba") or shutil.which("conda")
    if conda is None:
        sys.exit(f"`spacy download {name}` failed, and there is no micromamba or conda to try.")
    with TemporaryDirectory() as folder:
        prefix = Path(folder, "prefix")
        options = ["--yes", "--quiet", "--no-deps", "--override-channels", "-c", "conda-forge"]
        package = f"spacy-model-{name}=3.8"
        subprocess.run([conda, "create", *options, "--prefix", prefix, package], check=True)
        metadata = next(prefix.rglob(f"{name}-*.dist-info"))
        for part in (metadata, metadata.with_name(name)):
            shutil.copytree(
                part, Path(sysconfig.get_path("purelib"), part.name), dirs_exist_ok=True
            )


if __name__ == "__main__":
    for pipeline in sys.argv[1:] or ["en_core_web_sm"]:
        if find_spec(pipeline) is None and not from_spacy(pipeline):
            from_conda_forge(pipeline)
