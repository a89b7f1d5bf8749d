import runpy

import numpy as np
from scipy import ndimage

from proxfold.base.files import sha256_of
from proxfold.paper.images import real_cameras
from proxfold.paper.images.downloads import REAL_MANIFEST, read_manifest
from proxfold.paper.images.photographs import photograph_file
from proxfold.paper.images.reading import read_grey
from proxfold.paper.images.scenes import psnr_db


def test_the_manifest_lists_the_reference_files(shared):
    for entry in read_manifest(REAL_MANIFEST):
        assert sha256_of(shared("single_pixel") / entry.file) == entry.sha256


def test_the_scans_are_read_as_the_reference_decoder_reads_them(shared):
    folder, decode = shared("single_pixel"), runpy.run_path(shared("single_pixel/decode.py"))
    values, masks, _ = real_cameras.spirit_scan(folder)
    expected, their_masks, _ = decode["haar_scan"]()
    assert (values == expected).all()
    assert np.abs(masks - their_masks).max() < 1e-6
    measured = real_cameras.reconnet_scan(folder, "house")
    expected, their_masks = decode["block_camera"]("house_cs_meas_0_10.mat")
    assert (measured.values[0] == expected).all()
    assert (measured.matrix == their_masks.reshape(109, -1)).all()


def test_position_and_tone_are_fitted():
    original = ndimage.gaussian_filter(read_grey(photograph_file("camera"), 96) / 255, 1)
    seen = 0.08 * ndimage.affine_transform(original, [0.98, 0.99], (-3, -5), (104, 104)) ** 0.8
    toned = real_cameras._toned(seen, real_cameras._registered(seen, original), original)
    assert psnr_db(original[16:-16, 16:-16], toned) > 45
