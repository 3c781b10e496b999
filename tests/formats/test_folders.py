import pytest

from metis_review.errors import BadInputError
from metis_review.formats import limits
from metis_review.formats.lines import LabelLine
from tests.formats.files import lines_in, rejections_in, saved, zipped

FILES = {
    "Acme/letters/notice.txt": "Sent.",
    "Mu\u0308ller/order.html": "<p>Denied.</p>",
    "loose.txt": "Alone.",
    "more.csv": "id,text\nr1,Row.",
    "Acme/.DS_Store": "x",
    "Acme/~$draft.docx": "x",
    "Thumbs.db": "x",
    "__MACOSX/Acme/._notice.txt": "x",
}


def test_a_folder_and_its_zips_give_the_same_records(tmp_path):
    for name, text in FILES.items():
        saved(tmp_path / "files", name, text)
    records = lines_in(tmp_path / "files")
    assert [(record.id, record.matter) for record in records] == [
        ("Acme/letters/notice.txt", "Acme"),
        ("Müller/order.html", "Müller"),
        ("loose.txt", None),
        ("r1", None),
    ]
    for prefix in ("", "files/", "../"):
        content = zipped({prefix + name: text for name, text in FILES.items()})
        assert lines_in(saved(tmp_path, "any.zip", content)) == records


def test_a_zips_only_folder_is_a_matter_unless_it_bears_the_zips_name(tmp_path):
    content = zipped({"Acme/a.txt": "Sent."})
    assert lines_in(saved(tmp_path, "new.zip", content))[0].matter == "Acme"
    assert lines_in(saved(tmp_path, "Acme.zip", content))[0].matter is None


def test_each_unreadable_file_is_rejected_by_name(tmp_path):
    folder = saved(tmp_path / "files", "inner.zip", zipped({"a.txt": "x"})).parent
    saved(folder, "photo.png", "x")
    (folder / "link.txt").symlink_to(saved(tmp_path, "outside.txt", "Private."))
    reasons = dict(rejections_in(folder))
    assert "unpack it, or import it alone" in reasons["inner.zip"]
    assert "it is a link" in reasons["link.txt"]
    assert "save it as PDF" in reasons["photo.png"]


def test_a_zip_that_expands_too_far_is_refused(tmp_path):
    path = saved(tmp_path, "a.zip", zipped({"a.txt": b"a" * (limits.ZIP_RATIO_ABOVE + 1)}))
    with pytest.raises(BadInputError, match="more than 200 times its size"):
        lines_in(path)


@pytest.mark.parametrize(("limit", "cause"), [("FILES", "1 files"), ("ZIP_BYTES", "unpacks to")])
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(BadInputError, match=cause):
        lines_in(saved(tmp_path, "a.zip", zipped(FILES)))


def test_an_encrypted_or_cut_zip_is_refused(tmp_path):
    content = bytearray(zipped({"a.txt": "Sent."}))
    with pytest.raises(BadInputError, match=r"a\.zip: it is damaged"):
        lines_in(saved(tmp_path, "a.zip", content[:-30]))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(BadInputError, match=r"a\.zip: it is encrypted"):
        lines_in(saved(tmp_path, "a.zip", content))


def test_labels_are_not_read_from_a_folder(tmp_path):
    with pytest.raises(BadInputError, match="only records"):
        lines_in(tmp_path, LabelLine)
