"""A Windows DLL that has no code, and forwards its one export to another DLL.

The layout is that of Microsoft's "PE Format": the headers, then one section of exports.
"""

import struct

FILE_ALIGNMENT = 0x200
PAGE = 0x1000
"""The headers are loaded into the first page, and the section into the second."""
AMD64 = 0x8664
PE32_PLUS = 0x20B
EXECUTABLE_LARGE_ADDRESS_DLL = 0x2022
CONSOLE = 3
RELOCATABLE_NO_EXECUTE = 0x0140
READABLE_DATA = 0x4000_0040


def forwarding_dll(name: str, export: str, target: str) -> bytes:
    """The file `name`, in which `export` stands for `target`, written as `library.function`."""
    exports = _exports(name, export, target)
    return b"".join(part.ljust(FILE_ALIGNMENT, b"\0") for part in (_headers(len(exports)), exports))


def _exports(name: str, export: str, target: str) -> bytes:
    """The export directory, its three tables of one entry each, and their strings."""
    directory, tables = struct.Struct("<12x7I"), struct.Struct("<IIH")
    tables_at = PAGE + directory.size
    name_at = tables_at + tables.size
    export_at = name_at + len(name) + 1
    # An export whose address lies within this section is a forwarder.
    target_at = export_at + len(export) + 1
    return (
        directory.pack(name_at, 1, 1, 1, tables_at, tables_at + 4, tables_at + 8)
        + tables.pack(target_at, export_at, 0)
        + f"{name}\0{export}\0{target}\0".encode("ascii")
    )


def _headers(exports_size: int) -> bytes:
    optional = b"".join(
        [
            struct.pack("<H22x", PE32_PLUS),
            struct.pack("<QII", 0x1_8000_0000, PAGE, FILE_ALIGNMENT),  # The base; alignments.
            struct.pack("<H6xH6x", 6, 6),  # The least versions of Windows and of its subsystem.
            struct.pack("<II4x", 2 * PAGE, FILE_ALIGNMENT),  # Sizes of the image and the headers.
            struct.pack("<HH36x", CONSOLE, RELOCATABLE_NO_EXECUTE),
            struct.pack("<III120x", 16, PAGE, exports_size),  # 16 directories, exports first.
        ]
    )
    dos = struct.pack("<2s58xI", b"MZ", 64)
    coff = struct.pack("<4sHH12xHH", b"PE", AMD64, 1, len(optional), EXECUTABLE_LARGE_ADDRESS_DLL)
    section = struct.pack(
        "<8s4I12xI", b".edata", exports_size, PAGE, FILE_ALIGNMENT, FILE_ALIGNMENT, READABLE_DATA
    )
    return dos + coff + optional + section
