import re
import subprocess
import sys

from tests.cli.installation import Installation
from tests.cli.visitor import Visitor


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def test_an_installed_wheel_serves_the_demo_from_any_folder(tmp_path, pytestconfig):
    checkout, target = pytestconfig.rootpath, tmp_path / "installed"
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=checkout, check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "-t", target, wheel], check=True)
    assert files(target / "kb") >= files(checkout / "kb")
    assert files(target / "kb" / "templates") == files(checkout / "templates")

    with Installation(tmp_path / "home", command=target / "bin" / "kb", PYTHONPATH=str(target)) as installation:
        server = installation.up("--demo")
        visitor = Visitor(server.port)
        name, password = re.search(r"Password\n +(\S+) +(\S+)", server.stdout).groups()

        assert installation.python("import kb; print(kb.__path__[0])") == str(target / "kb")
        assert visitor.sign_in(name, password).status == 302
        assert visitor.is_signed_in()
        stylesheet = next(path for path in files(target / "kb" / "static") if path.suffix == ".css")
        assert visitor.request(f"/static/{stylesheet}").status == 200
