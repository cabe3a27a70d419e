import pytest

from fourfold import InputError
from fourfold._core.output import whole_file


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "report.html"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(target) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("report.html", "old")]


def test_the_input_is_known_through_a_link(tmp_path):
    source, link = tmp_path / "study.csv", tmp_path / "link.csv"
    source.write_text("y,p")
    link.symlink_to(source)
    with pytest.raises(InputError, match="over the input"), whole_file(link, [source]):
        pass


@pytest.mark.parametrize(("name", "cause"), [("nowhere/report.html", "folder does not exist"), (".", "is a folder")])
def test_a_path_that_cannot_be_written(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause), whole_file(tmp_path / name):
        pass
