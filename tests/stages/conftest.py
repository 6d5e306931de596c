import pytest

from methylfill.cli.main import build_app


@pytest.fixture
def small(tmp_path):
    path = tmp_path / "small.tsv"
    path.write_text("probe_id\ta\tb\tc\ncg01\t0.1\tNA\t0.2\ncg02\t0.8\t0.9\t0.7\ncg03\t0.4\t0.5\t0.6\n")
    return path


@pytest.fixture
def cli(capsys):
    """Runs a command offline in this process, and gives all that it printed."""

    def run(*arguments):
        words = [*map(str, arguments), "--offline"]
        capsys.readouterr()
        build_app(words)(words, standalone_mode=False)
        return "".join(capsys.readouterr())

    return run
