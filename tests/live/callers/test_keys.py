from site_builder.auditors import Command, Http
from site_builder.live.callers import Keys


class Capitals(dict):
    """The environment as Windows has it."""

    def __getitem__(self, name):
        return super().__getitem__(name.upper())

    def __contains__(self, name):
        return super().__contains__(name.upper())


def test_the_case_of_a_name_lets_no_key_through_and_holds_none_back():
    agent, command = (
        Http(url="http://127.0.0.1:9", key_env="theirs"),
        Command(argv=["x"], pass_env=["my_key"]),
    )
    keys = Keys([agent, command], Capitals(THEIRS="a", MY_KEY="b", PATH="c"))
    assert keys.environment(command) == {"my_key": "b", "PATH": "c"}
