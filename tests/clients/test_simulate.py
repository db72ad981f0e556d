import json

from typer.testing import CliRunner

from clients.cli import application
from tests.sim import mutations


def simulate(*arguments):
    return CliRunner().invoke(application(("simulate",)), ["simulate", *arguments])


async def test_two_processes_give_the_same_run_for_one_seed(network):
    runs = [await network.spawn("simulate", "--seed", 3, "--trace", env={"PYTHONHASHSEED": seed}) for seed in "12"]
    assert [await run.exited() for run in runs] == [0, 0]
    assert runs[0].log == runs[1].log != []


def test_json_is_one_object_with_the_counts():
    result = simulate("--seed", "5", "--runs", "3", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["seed"], report["runs"], report["failures"]) == (0, 5, 3, [])
    assert report["failovers"] > 0 < report["faults"]


def test_a_failure_prints_the_command_that_replays_it(monkeypatch):
    mutations.hear_all(monkeypatch.setattr)
    result = simulate("--runs", "5")
    assert result.exit_code == 1
    headline, replay = result.stdout.splitlines()[:2]
    replayed = simulate(*replay.split("gamenet simulate")[1].split())
    assert replayed.stdout.splitlines()[0] == headline
    assert "FAILED promise" in replayed.stderr.splitlines()[-1]
