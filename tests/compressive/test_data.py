import functools
import hashlib
import http.server
import threading

import pytest
from skimage import feature, transform

from proxfold.base.errors import InputError
from proxfold.base.files import sha256_of
from proxfold.compressive.pixels import to_unit
from proxfold.paper.images.downloads import MANIFEST, Entry, fetch, read_manifest
from proxfold.paper.images.photographs import TEST, TRAINING, VALIDATION, photograph_file
from proxfold.paper.images.reading import read_grey

CONTENT = b"the image"


@pytest.fixture
def entry(tmp_path, monkeypatch):
    """An image that a local server offers, from the folder `served`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "served" / "set").mkdir(parents=True)
    (tmp_path / "served" / "set" / "a.png").write_bytes(CONTENT)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/set/a.png"
        yield Entry("set/a.png", hashlib.sha256(CONTENT).hexdigest(), url)
        server.shutdown()


def test_a_download_is_verified_and_made_once(entry, tmp_path):
    assert fetch(entry, tmp_path / "data").read_bytes() == CONTENT
    (tmp_path / "served" / entry.file).unlink()
    assert fetch(entry, tmp_path / "data") == tmp_path / "data" / "set" / "a.png"


def test_a_folder_replaces_the_download(entry, tmp_path):
    absent = entry._replace(url=entry.url + ".gone")
    assert fetch(absent, tmp_path / "data", tmp_path / "served").read_bytes() == CONTENT


@pytest.mark.parametrize("change", [{"sha256": "0" * 64}, {"url": "gone"}])
def test_a_failure_says_which_file_to_put_where(entry, tmp_path, change):
    entry = entry._replace(
        **{key: entry.url + v if key == "url" else v for key, v in change.items()}
    )
    with pytest.raises(InputError) as failure:
        fetch(entry, tmp_path / "data")
    assert f"{entry.url} (SHA-256 {entry.sha256}) at {tmp_path / 'data' / entry.file}" in str(
        failure.value
    )
    assert not list((tmp_path / "data" / "set").iterdir())


def test_another_file_in_its_place_is_left_alone(entry, tmp_path):
    (tmp_path / "served" / entry.file).write_bytes(b"mine")
    with pytest.raises(InputError, match="move it away"):
        fetch(entry, tmp_path / "served")
    assert (tmp_path / "served" / entry.file).read_bytes() == b"mine"


def test_the_manifest_matches_the_reference_files(shared):
    entries = read_manifest(MANIFEST)
    assert len(entries) == 3 + 11
    assert all(sha256_of(shared(f"images/{entry.file}")) == entry.sha256 for entry in entries)


def _likeness(image, others):
    """The best correlation of an image's middle with any part of others, at several scales."""
    middle = transform.resize(to_unit(image), (48, 48 * image.shape[1] // image.shape[0]))[12:36]
    middle = middle[:, (middle.shape[1] - 24) // 2 :][:, :24]
    return max(feature.match_template(other, middle).max() for other in others)


def _reductions(image):
    heights = [round(32 * 1.08**step) for step in range(12)]
    small = transform.resize(to_unit(image), (128, 128 * image.shape[1] // image.shape[0]))
    return [transform.rescale(small, height / 128, anti_aliasing=True) for height in heights]


def test_no_held_out_photograph_is_in_training_even_cropped_or_rescaled():
    training = [
        small for name in TRAINING for small in _reductions(read_grey(photograph_file(name)))
    ]
    for name in TEST + VALIDATION:
        image = read_grey(photograph_file(name))
        assert _likeness(image, training) < 0.85 < _likeness(image, _reductions(image[30:-50, 40:]))
