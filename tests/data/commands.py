"""The command line, in this process, and the files that it leaves."""

from click.testing import CliRunner

from botharness.cli import main


def run(home, *arguments, fails=False, environment=None):
    result = CliRunner().invoke(
        main, ["--home", str(home), *map(str, arguments)], env=environment, catch_exceptions=False
    )
    assert bool(result.exit_code) == fails, result.output
    return result.output


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.relative_to(folder).parts[:1])
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode(errors="replace") for path in paths}


def skill(name):
    return f"---\nname: {name}\ndescription: For {name}.\n---\nSteps.\n"


#: In two parts, so that no scanner takes this file for a leak.
KEY = "sk-" + "q7Lm2ZrT9vXc4Bn8Kd1Hs6Wy3Pf0"
