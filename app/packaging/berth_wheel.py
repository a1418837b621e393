"""Packs the image as a wheel. This is also the build backend that pyproject.toml names, for `pip install` from Git."""

import base64
import hashlib
import re
import zipfile
from pathlib import Path

import image

METADATA = """\
Metadata-Version: 2.1
Name: berth
Version: {version}
Summary: Dry runs for Ray's label-aware scheduler and autoscaler
Requires-Python: >=3.8
"""


def platform_tag(built: image.Image) -> str:
    if image.SYSTEM == "windows":
        return {"x86_64": "win_amd64", "aarch64": "win_arm64"}[image.PROCESSOR]
    if image.SYSTEM == "macos":
        return "macosx_11_0_" + image.PROCESSOR.replace("aarch64", "arm64")
    # The newest glibc that any native code asks for. The jar is not compressed, so its libraries are searched too.
    binaries = [file for file in built.files() if file.suffix in (".so", ".jar") or file.name == "java"]
    glibc = max(int(minor) for file in binaries for minor in re.findall(rb"GLIBC_2\.(\d+)", file.read_bytes()))
    return f"manylinux_2_{glibc}_{image.PROCESSOR}"


def write(built: image.Image, folder: Path) -> Path:
    tag = f"py3-none-{platform_tag(built)}"
    info = f"berth-{built.version}.dist-info"
    file = folder / f"berth-{built.version}-{tag}.whl"
    record = []
    with zipfile.ZipFile(file, "w") as wheel:

        def add(name: str, content: bytes, mode: int = 0o100644) -> None:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = mode << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
            record.append(f"{name},sha256={digest},{len(content)}\n")

        launcher = (image.HERE / "wheel_launcher.py").read_text().replace("JAR_TIME = 0", f"JAR_TIME = {image.JAR_TIME}")
        add("berth_launcher/__init__.py", launcher.encode())
        for each in built.files():
            add(f"berth_launcher/{each.relative_to(built.folder).as_posix()}", each.read_bytes(), each.stat().st_mode)
        add(f"{info}/METADATA", METADATA.format(version=built.version).encode())
        add(f"{info}/WHEEL", f"Wheel-Version: 1.0\nGenerator: berth\nRoot-Is-Purelib: false\nTag: {tag}\n".encode())
        add(f"{info}/entry_points.txt", b"[console_scripts]\nberth = berth_launcher:main\n")
        add(f"{info}/RECORD", "".join([*record, f"{info}/RECORD,,\n"]).encode())
    return file


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    image.build_jar()
    return write(image.build(image.newest_jdk()), Path(wheel_directory)).name
