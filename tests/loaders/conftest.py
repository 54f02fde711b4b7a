import pytest
from reader_samples import read


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def one(save):
    """The only document of a file with this content."""

    def one(content, name="input", **options):
        documents, report = read(save(name, content), **options)
        assert report.failures == []
        (document,) = documents
        return document

    return one


@pytest.fixture
def refusal(save):
    """The line and cause for which a file with this content is refused."""

    def refusal(content, name="input", **options):
        documents, report = read(save(name, content), **options)
        assert documents == []
        (failure,) = report.failures
        assert name in failure.file
        return f"{failure.line}: {failure.cause}"

    return refusal
