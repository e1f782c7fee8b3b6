import pytest

from site_builder.core.problems import ContentError
from tests.tables.reading import Read


@pytest.fixture
def read(tmp_path, monkeypatch):
    """read(text or bytes, **options), or read({"a.csv": text, ...}) for several files or another name."""
    monkeypatch.chdir(tmp_path)

    def read_files(content, **options):
        files = content if isinstance(content, dict) else {"votes.csv": content}
        for name, data in files.items():
            (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return Read(*(tmp_path / name for name in files), **options)

    return read_files


@pytest.fixture
def refusal(read):
    """Like `read`, for input that must be refused. Returns the messages."""

    def refused(content, **options):
        with pytest.raises(ContentError) as raised:
            read(content, **options)
        return str(raised.value)

    return refused
