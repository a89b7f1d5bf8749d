"""Writes each format from its description, so that the readers are tested without real files."""

import struct

import h5py
import imagecodecs
import numpy as np
import scipy.io
import tifffile


def ptw(path, video, period_s=0.01, stamp_step_s=0.01, version=b"5.60"):
    frames, height, width = video.shape
    header = bytearray(3476)
    header[:3], header[5:9] = b"CED", version
    struct.pack_into("<5I", header, 11, 3476, 1016, 508 + height * width, height * width, frames)
    struct.pack_into("<3H", header, 377, width, height, 14)
    struct.pack_into("<f", header, 403, period_s)
    for number, frame in enumerate(video):
        lead = bytearray(1016)
        seconds, ms = divmod(86_399_980 + round(1000 * number * stamp_step_s), 1000)
        lead[80:84] = seconds // 60 % 60, seconds // 3600 % 24, ms // 10, seconds % 60
        lead[160] = ms % 10
        header += lead + frame.astype("<u2").tobytes()
    path.write_bytes(header)


def irb(path, words, table=None, compression=0, kind=b"VARIOCAM", images=1):
    table = 2.56 * np.arange(256) if table is None else table
    block = bytearray(1728)
    struct.pack_into("<4H", block, 0, 2, compression, words.shape[1], words.shape[0])
    struct.pack_into("<256f", block, 60, *table)
    block += words.astype("<u2").tobytes()
    head = bytearray(64 + 32 * 4 + 1)
    head[:5], head[5 : 5 + len(kind)] = b"\xffIRB\0", kind
    struct.pack_into("<3i", head, 21, 100, 64, 4)
    for n in range(images):
        struct.pack_into(
            "<5i", head, 64 + 32 * n, 1, 101, n, len(head) + n * len(block), len(block)
        )
    path.write_bytes(head + block * images)


PLANCK = {"r1": 17000.0, "b": 1400.0, "r2": 0.05, "o": -1000}


def flir(path, video, subtype=2):
    """Write frames at 25 Hz of a black body, seen through nothing."""
    data, pack = b"", imagecodecs.jpegls_encode if subtype == 4 else np.ndarray.tobytes
    for number, frame in enumerate(video):
        camera = bytearray(1200)
        struct.pack_into("<3H", camera, 0, 2, *frame.shape[::-1])
        struct.pack_into("<6f", camera, 0x20, 1, 0, 293, 293, 293, 1)
        struct.pack_into("<3f", camera, 0x58, PLANCK["r1"], PLANCK["b"], 1)
        struct.pack_into("<if", camera, 0x308, PLANCK["o"], PLANCK["r2"])
        struct.pack_into("<II", camera, 0x384, 1_600_000_000, 40 * number)
        struct.pack_into("<H", camera, 0x464, 25)
        pixels = struct.pack("<3H26x", 2, *frame.shape[::-1]) + pack(frame.astype("<u2"))
        data += struct.pack("<4s16s3I32x", b"FFF\0", b"test", 100, 64, 2)
        data += struct.pack("<2H8x2I12x", 32, 1, 128, len(camera))
        data += struct.pack("<2H8x2I12x", 1, subtype, 128 + len(camera), len(pixels))
        data += camera + pixels
    path.write_bytes(data)


def hdf5(path, values, **options):
    with h5py.File(path, "w") as file:
        file.create_dataset("camera/video", data=values, **options)
        file["camera/settings"] = np.arange(5)


def mat73(path, values):
    with h5py.File(path, "w", userblock_size=512) as file:
        file["video"] = values.T
        file["video"].attrs["MATLAB_class"] = np.bytes_("uint16")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


def tiff_pages(path, video):
    with tifffile.TiffWriter(path) as stack:
        for frame in video:
            stack.write(frame, compression="lzw", predictor=True)


def tiff_series(path, video):
    """Write two series, each behind a single page."""
    with tifffile.TiffWriter(path) as stack:
        for half in np.array_split(video, 2):
            stack.write(half, truncate=True, photometric="minisblack")


def _cells(video):
    cells = np.empty(video.shape[-1], object)
    cells[:] = list(np.moveaxis(video, -1, 0))
    return cells


def mat73_cells(path, video):
    mat73(path, np.zeros(1))
    with h5py.File(path, "r+") as file:
        frames = [file.create_dataset(f"#refs#/{n}", data=frame) for n, frame in enumerate(video.T)]
        file.create_dataset("frames", data=[[frame.ref] for frame in frames], dtype=h5py.ref_dtype)
        file["frames"].attrs["MATLAB_class"] = np.bytes_("cell")


def _tiff(**options):
    return lambda path, video: tifffile.imwrite(path, video, photometric="minisblack", **options)


# Each stores a 16-bit video and gives back the same values.
VIDEO_WRITERS = {
    "c.npy": np.save,
    "fortran.npy": lambda path, video: np.save(path, np.asfortranarray(video)),
    "big_endian.npy": lambda path, video: np.save(path, video.astype(">u2")),
    "archive.npz": lambda path, video: np.savez_compressed(path, video=video, rate=[100]),
    "v5.mat": lambda path, video: scipy.io.savemat(path, {"rate": 100, "video": video}),
    "v7.mat": lambda path, video: scipy.io.savemat(path, {"video": video}, do_compression=True),
    "struct.mat": lambda path, video: scipy.io.savemat(path, {"run": {"id": "a", "T": video}}),
    "cells.mat": lambda path, video: scipy.io.savemat(path, {"frames": _cells(video)}),
    "field.mat": lambda path, video: scipy.io.savemat(path, {"run": {"frames": _cells(video)}}),
    "v73.mat": mat73,
    "v73_cells.mat": mat73_cells,
    "plain.h5": hdf5,
    "packed.hdf5": lambda path, video: hdf5(path, video, compression="gzip"),
    "plain.tif": _tiff(),
    "big_endian.tif": _tiff(byteorder=">"),
    "imagej.tif": _tiff(imagej=True),
    "packed.tiff": _tiff(compression="zlib"),
    "pages.TIF": tiff_pages,
    "series.tif": tiff_series,
    "cedip.PTW": ptw,
}
