"""TIFF against tifffile, in both directions."""

import struct
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from programs import INTEGERS, THOROUGH, assert_cuts_are_refused, assert_reads, assert_same, copy, info, noise, refusal

GRAY = {"photometric": "minisblack"}
STORAGE = [
    {},
    {"byteorder": ">", "rowsperstrip": 7},
    {"bigtiff": True, "tile": (16, 32)},
    {"compression": "lzw", "predictor": True, "rowsperstrip": 5, "byteorder": ">"},
    {"compression": "zlib", "predictor": True, "tile": (32, 16)},
]


def our_axes(series):
    return series.axes.translate(str.maketrans("TZYXCS", "bzyxcc"))


@pytest.mark.parametrize("storage", STORAGE, ids=str)
def test_strips_and_tiles_are_read_in_any_order(storage):
    for dtype in "u2", "f4":
        stack = noise((4, 37, 45), dtype)
        tifffile.imwrite("gray.tif", stack, **GRAY, **storage)
        assert_reads("gray.tif", stack, "zyx")
    colour = noise((2, 37, 45, 3))
    tifffile.imwrite("rgb.tif", colour, photometric="rgb", **storage)
    assert_reads("rgb.tif", colour, "zyxc")
    tifffile.imwrite("planar.tif", np.moveaxis(colour, 3, 1), photometric="rgb", planarconfig="separate", **storage)
    assert_reads("planar.tif", colour, "zyxc")
    frames = {"photometric": "rgb", "planarconfig": "separate", "metadata": {"axes": "TYX"}}
    tifffile.imwrite("frames.tif", stack[:3], **frames, **storage)
    assert_reads("frames.tif", stack[:3], "byx")
    assert_cuts_are_refused("gray.tif")


@pytest.mark.parametrize("storage", STORAGE[1::3], ids=str)
def test_each_orientation_is_turned_upright(storage):
    stack = noise((2, 37, 45))
    turned = stack.swapaxes(1, 2)
    upright = [array[:, ::y, ::x] for array in (stack, turned) for y, x in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
    for code, expected in enumerate(upright, 1):
        tifffile.imwrite("in.tif", stack, extratags=[(274, "H", 1, code, False)], **GRAY, **storage)
        assert_reads("in.tif", expected)


@pytest.mark.parametrize("bits", [2, 4, 6, 10, 12, 14])
def test_packed_samples(bits):
    dtype = "u1" if bits < 8 else "u2"
    stack = noise((2, 21, 35), dtype) % 2**bits
    scale = np.array(255 // (2**bits - 1) if bits <= 4 else 1, dtype)
    for storage in {"rowsperstrip": 4}, {"tile": (16, 16)}, {"byteorder": ">"}:
        tifffile.imwrite("in.tif", stack, bitspersample=bits, **GRAY, **storage)
        assert_reads("in.tif", tifffile.imread("in.tif") * scale)
    tifffile.imwrite("in.tif", stack, bitspersample=bits, photometric="miniswhite")
    assert_reads("in.tif", (2**bits - 1 - stack) * scale)


def test_palettes():
    for dtype, shift in ("u1", 8), ("u2", 0):
        indices, palette = noise((9, 11), dtype), noise((3, np.iinfo(dtype).max + 1))
        tifffile.imwrite("in.tif", indices, photometric="palette", colormap=palette)
        assert_reads("in.tif", (palette.T[indices] >> shift).astype(dtype), "yxc")
        tifffile.imwrite("in.tif", indices, photometric="palette", colormap=palette[[0, 0, 0]])
        assert_reads("in.tif", (palette[0, indices] >> shift).astype(dtype), "yx")


def test_jpeg_tiles_become_rgb():
    smooth = np.moveaxis(np.indices((3, 40, 50)).sum(0) * [[[1]], [[2]], [[1]]], 0, 2).astype("u1")
    for storage in {"tile": (16, 32)}, {"rowsperstrip": 16}:
        tifffile.imwrite("in.tif", smooth, compression="jpeg", **storage)
        copy("in.tif", "out.npy")
        np.testing.assert_allclose(np.load("out.npy"), tifffile.imread("in.tif").astype(int), atol=2)


@pytest.mark.parametrize("axes", ["TZCYX", "ZCYX", "TCYX", "TYXS", "CZTYX", "ZTYX"])
def test_axes_agree_with_tifffile(axes):
    stack = noise(tuple({"T": 2, "Z": 5, "C": 2, "Y": 6, "X": 7, "S": 3}[axis] for axis in axes), "u1")
    kinds = [{"ome": True}, {}] + [{"imagej": True}] * (axes[0] != "C" and axes != "ZTYX")
    for kind in kinds:
        photometric = "rgb" if "S" in axes else "minisblack"
        tifffile.imwrite("in.tif", stack, photometric=photometric, metadata={"axes": axes}, **kind)
        with tifffile.TiffFile("in.tif") as file:
            assert_reads("in.tif", file.asarray(), our_axes(file.series[0]))


def write_with_axes(axes, **options):
    stack = noise(tuple({"Z": 5, "Y": 6, "X": 7, "S": 3}.get(axis, 2) for axis in axes), "u1")
    photometric = "rgb" if "S" in axes else "minisblack"
    tifffile.imwrite("in.tif", stack, photometric=photometric, metadata={"axes": axes}, **options)
    return stack


def test_an_ome_modulo_is_an_axis_of_its_own():
    for axes, expected in ("ZAYX", "zbyx"), ("CHYX", "cbyx"), ("AYX", "byx"):
        assert_reads("in.tif", write_with_axes(axes, ome=True), expected)
    stack = write_with_axes("ZAYX", ome=True)
    text = tifffile.tiffcomment("in.tif")
    assert 'Start="0" End="1"/>' in text
    for form in 'Start="10" Step="0.5" End="10.5"/>', "><Label>0</Label><Label>90</Label></ModuloAlongZ>":
        tifffile.tiffcomment("in.tif", text.replace('Start="0" End="1"/>', form))
        assert_reads("in.tif", stack, "zbyx")
    tifffile.tiffcomment("in.tif", text.replace('End="1"', 'End="2"'))
    assert "ModuloAlongZ does not divide" in refusal("in.tif")
    stack = write_with_axes("TZAYX", ome=True)
    assert "stays folded" in assert_reads("in.tif", stack.reshape(2, 10, 6, 7), "bzyx")


@pytest.mark.parametrize(
    ("axes", "expected"), [("PTYX", "bzyx"), ("TEYX", "bzyx"), ("CYXS", "byxc"), ("TCYXS", "bzyxc")]
)
def test_an_axis_whose_letter_is_taken_gets_another(axes, expected):
    stack = write_with_axes(axes)
    assert "read as" in assert_reads("in.tif", stack, expected)
    copy("in.tif", "out.npy", axes=expected)
    assert_same(np.load("out.npy"), stack)


def write_lsm(stack, slices, frames=1, positions=0, **options):
    """Each page is followed by a thumbnail, as Zeiss writes them."""
    record = struct.pack("<7I12x3d", 0x0400494C, 512, *stack.shape[:0:-1], slices, 1, frames, 2e-7, 2e-7, 1e-6)
    record = (record.ljust(264, b"\0") + struct.pack("<I", positions)).ljust(512, b"\0")
    with tifffile.TiffWriter("in.lsm") as file:
        for number, page in enumerate(stack):
            tags = [(34412, "B", 512, record, True)] * (number == 0)
            file.write(page, metadata=None, extratags=tags, **GRAY, **options)
            file.write(np.zeros((4, 4, 3), "u1"), metadata=None, subfiletype=1, photometric="rgb")


def test_lsm_has_the_axes_of_its_record():
    stack = noise((6, 20, 30))
    write_lsm(stack, 6)
    assert_reads("in.lsm", stack, "zyx")
    assert "0.2" in info("in.lsm")
    write_lsm(stack, 1, frames=6)
    assert_reads("in.lsm", stack, "byx")
    write_lsm(stack, 3, frames=2)
    assert_reads("in.lsm", stack.reshape(2, 3, 20, 30), "bzyx")
    write_lsm(stack, 3, positions=2)
    assert "positions" in assert_reads("in.lsm", stack.reshape(2, 3, 20, 30), "bzyx")
    write_lsm(stack, 20, frames=6)
    assert "read as z" in assert_reads("in.lsm", stack, "zyx")


def test_lsm_strips_state_their_size_before_compression():
    # Noise grows under LZW, and a flat page shrinks so far that its stated end lies past the file's.
    for stack in noise((3, 60, 90)), np.full((3, 60, 90), 7, "u2"):
        write_lsm(stack, 3, compression="lzw", predictor=True)
        with tifffile.TiffFile("in.lsm", mode="r+", is_lsm=False) as file:
            for page in file.pages[::2]:
                page.tags["StripByteCounts"].overwrite(stack[0].nbytes)
        assert_reads("in.lsm", stack, "zyx")


@pytest.mark.parametrize("compression", [33005, 34712])
def test_jpeg_2000(compression):
    for storage in ({"tile": (32, 48)}, {"rowsperstrip": 16, "byteorder": ">"}):
        for stack, photometric in (noise((2, 37, 70)), "minisblack"), (noise((37, 70, 3), "u1"), "rgb"):
            tifffile.imwrite("in.tif", stack, photometric=photometric, compression=compression, **storage)
            assert_reads("in.tif", tifffile.imread("in.tif"))
    with tifffile.TiffFile("in.tif", mode="r+") as file:
        counts = file.pages[0].tags["StripByteCounts"]
        counts.overwrite([count // 2 for count in counts.value])
    assert "damaged" in refusal("in.tif")


@pytest.mark.parametrize("compression", [33003, 33004])
def test_jpeg_2000_of_aperio_and_libvips_is_ycbcr(compression):
    stored = noise((32, 32, 3), "u1")
    options = {"photometric": "rgb", "compression": compression, "tile": (32, 32)}
    in_container = imagecodecs.jpeg2k_encode(stored, codecformat="jp2", colorspace="SRGB")
    tifffile.imwrite("in.tif", iter([in_container]), shape=stored.shape, dtype="u1", **options)
    assert_reads("in.tif", stored)
    tifffile.imwrite("in.tif", stored, **options)
    copy("in.tif", "out.npy")
    bt601 = np.array([[1, 0, 1.402], [1, -0.344136, -0.714136], [1, 1.772, 0]])
    expected = np.clip((stored - np.array([0, 128, 128])) @ bt601.T, 0, 255)
    assert np.abs(np.load("out.npy") - expected).max() < 1.05


@pytest.mark.parametrize("page", [0, 1])
def test_rgb565_is_not_called_damaged(page):
    tifffile.imwrite("in.tif", noise((2, 6, 7, 3), "u1"), photometric="rgb")
    with tifffile.TiffFile("in.tif", mode="r+") as file:
        file.pages[page].tags["BitsPerSample"].overwrite((5, 6, 5))
    said = refusal("in.tif")
    assert "RGB565" in said
    assert "damaged" not in said


def test_one_directory_stands_for_a_calibrated_hyperstack():
    stack = noise((3, 4, 2, 20, 30))
    metadata = {"axes": "TZCYX", "cf": 0, "c0": -32768, "c1": 1}
    tifffile.imwrite("in.tif", stack, imagej=True, truncate=True, byteorder=">", metadata=metadata)
    assert_reads("in.tif", (stack.astype("i4") - 32768).astype("i2"), "bzcyx")
    assert_cuts_are_refused("in.tif")


@pytest.mark.parametrize("kind", [{"ome": True}, {}, {"shaped": False}], ids=str)
def test_reduced_pages_are_skipped(kind):
    stack = noise((2, 32, 48))
    with tifffile.TiffWriter("in.tif", **kind) as file:
        file.write(stack, tile=(16, 16), subifds=1 if "ome" in kind else None, **GRAY)
        file.write(stack[:, ::2, ::2], subfiletype=1, **GRAY)
    assert_reads("in.tif", stack)


@pytest.mark.parametrize("kind", [{"ome": True}, {}, {"shaped": False}], ids=str)
def test_a_series_is_chosen(kind):
    series = {"well, A": noise((2, 6, 7)), "overview": noise((5, 9), "u1"), "well B": noise((5, 6, 7), "f4")}
    with tifffile.TiffWriter("in.tif", **kind) as file:
        for name, array in series.items():
            file.write(array, metadata={"Name" if "ome" in kind else "name": name}, **GRAY)
    assert "3 images; choose one with --select" in refusal("in.tif")
    assert "5x9 (yx) u8" in info("in.tif")
    assert "no image '3'" in refusal("in.tif", "3")
    for number, (name, array) in enumerate(series.items()):
        assert_reads("in.tif", array, select=str(number))
        if "shaped" not in kind:
            assert_reads("in.tif", array, select=name)


def write_ome_set(stack, companion):
    """A file for each channel. The description is in each, or in a companion file."""
    namespace = 'xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"'
    blocks = "".join(
        f'<TiffData FirstC="{c}" IFD="0" PlaneCount="3"><UUID FileName="c{c}.ome.tif">urn:uuid:{c}</UUID></TiffData>'
        for c in range(2)
    )
    image = (
        '<Image ID="Image:0"><Pixels ID="Pixels:0" DimensionOrder="XYZCT" Type="uint16" '
        f'SizeX="7" SizeY="6" SizeZ="3" SizeC="2" SizeT="1">{blocks}</Pixels></Image>'
    )
    Path("set.companion.ome").write_text(f'<OME {namespace} UUID="urn:uuid:9">{image}</OME>')
    body = '<BinaryOnly MetadataFile="set.companion.ome" UUID="urn:uuid:9"/>' if companion else image
    for c in range(2):
        text = f'<?xml version="1.0"?><OME {namespace} UUID="urn:uuid:{c}">{body}</OME>'
        tifffile.imwrite(f"c{c}.ome.tif", stack[c], description=text, metadata=None, **GRAY)


@pytest.mark.parametrize("companion", [False, True])
def test_an_ome_set_is_read_whole(companion):
    stack = noise((2, 3, 6, 7))
    write_ome_set(stack, companion)
    if not companion:
        assert_same(tifffile.imread("c1.ome.tif"), stack)
    assert "c0.ome.tif" in assert_reads("c1.ome.tif", stack, "czyx")
    tifffile.imwrite("c0.ome.tif", stack[0], **GRAY)
    assert "of another OME set" in refusal("c1.ome.tif")
    tifffile.imwrite("c0.ome.tif", stack[0], metadata={"UUID": "urn:uuid:0123"}, **GRAY)
    assert "of another OME set" in refusal("c1.ome.tif")
    Path("c0.ome.tif").unlink()
    assert "the set lacks c0.ome.tif" in assert_reads("c1.ome.tif", stack[1], "zyx")


def test_a_sound_file_is_not_called_damaged():
    plane = noise((16, 16), "u1")
    for cause, options in {
        "compression, number 34933": {"compression": "png"},
        "depth": {"volumetric": True, "data": noise((2, 16, 16)), **GRAY},
        "24 bits": {"data": plane.astype("u4"), "bitspersample": 24},
    }.items():
        tifffile.imwrite("in.tif", **{"data": plane, **options})
        said = refusal("in.tif")
        assert cause in said
        assert "damaged" not in said


@pytest.mark.parametrize("name", ["out.tif", "out.ome.tif"])
@pytest.mark.parametrize("dtype", [*INTEGERS, "f4", "f8", "c8", "c16"])
def test_tifffile_reads_what_we_write(name, dtype):
    # ImageJ's description serves some types, and tifffile's the others.
    is_thorough = THOROUGH or dtype in ("u1", "i2")
    for axes in ["bzcyx"] + ["yx", "zyx", "byx", "cyx", "yxc", "bzyxc"] * is_thorough:
        array = noise(tuple({"b": 2, "z": 5, "c": 3, "y": 6, "x": 7}[axis] for axis in axes), dtype)
        np.save("in.npy", array)
        if "ome" in name and dtype in ("u8", "i8"):
            assert "no 64-bit integers" in copy("in.npy", name, axes=axes, status=1)
            return
        copy("in.npy", name, axes=axes)
        with tifffile.TiffFile(name) as file:
            assert (len(file.series), file.is_ome, our_axes(file.series[0])) == (1, "ome" in name, axes)
            assert_same(file.asarray(), array)
        if is_thorough:
            assert_reads(name, array, axes)


def test_a_page_of_several_strips_is_written():
    array = noise((2, 700, 1001))
    np.save("in.npy", array)
    copy("in.npy", "out.tif", axes="zyx")
    assert_same(np.stack([page.asarray() for page in tifffile.TiffFile("out.tif").pages]), array)
    assert_same(np.asarray(tifffile.memmap("out.tif")), array)


def test_voxel_sizes_go_between_imagej_and_ome():
    metadata = {"axes": "TZYX", "spacing": 2.5, "unit": "um", "finterval": 0.1}
    tifffile.imwrite("in.tif", noise((2, 5, 6, 7)), imagej=True, resolution=(4, 8), metadata=metadata)
    assert "voxel size: z 2.5 um, y 0.125 um, x 0.25 um, b 0.1 sec" in info("in.tif")
    copy("in.tif", "out.ome.tif")
    pixels = tifffile.xml2dict(tifffile.tiffcomment("out.ome.tif"))["OME"]["Image"]["Pixels"]
    keys = "PhysicalSizeZ", "PhysicalSizeY", "PhysicalSizeX", "TimeIncrement"
    sizes = [(pixels[key], pixels[f"{key}Unit"]) for key in keys]
    assert sizes == [(2.5, "µm"), (0.125, "µm"), (0.25, "µm"), (0.1, "s")]
    copy("out.ome.tif", "back.tif")
    with tifffile.TiffFile("back.tif") as file:
        assert file.pages[0].resolution == (4, 8)
        assert [file.imagej_metadata[key] for key in ("spacing", "unit", "finterval")] == [2.5, "micron", 0.1]
