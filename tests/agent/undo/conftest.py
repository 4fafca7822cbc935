import subprocess

import pytest

LAYOUT = """mkdir -p src/deep empty; echo a > src/deep/a; echo b > b; echo KEY=tangerine > .env; chmod 600 .env
    echo .env > .gitignore; ln -s b link; mkdir -p app/node_modules; echo m > app/node_modules/m"""


@pytest.fixture
def folder(chat, tmp_path):
    chat.grant(folder := tmp_path / "work")
    subprocess.run(["sh", "-c", LAYOUT], cwd=folder, check=True)
    return folder
