import shutil

import pytest


@pytest.fixture
def stored(data, tmp_path):
    """A writable copy of what the first release stored."""
    folder = shutil.copytree(
        data.parent / "stored_v1", tmp_path / "stored", copy_function=shutil.copyfile
    )
    for path in (folder, *folder.rglob("*/")):
        path.chmod(0o755)
    return folder
