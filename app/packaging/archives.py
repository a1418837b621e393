"""Packs the image as a portable archive and as a Debian package."""

import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from image import HERE, TARGET, Image

CONTROL = """\
Package: berth
Version: {version}
Architecture: {architecture}
Maintainer: The Berth project
Installed-Size: {kibibytes}
Depends: libc6 (>= 2.17)
Recommends: libgtk-3-0 | libgtk-3-0t64, libxtst6, fonts-dejavu-core, git
Section: devel
Priority: optional
Description: Dry runs for Ray's label-aware scheduler and autoscaler
 Says whether work will run on a Ray cluster, where, what will launch, and
 why not. It has a console and a command line, and carries its own Java.
"""


def owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def portable(image: Image) -> Path:
    """Windows gets a tar too: a zip keeps local times, and the cache needs the jar's exact one."""
    file = TARGET / f"{image.name}.tar.gz"
    with tarfile.open(file, "w:gz", compresslevel=6) as archive:
        archive.add(image.folder, "berth", filter=owned_by_root)
    return file


def debian(image: Image) -> Path:
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    file = TARGET / f"berth_{image.version}_{architecture}.deb"
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(image.folder, root / "opt/berth", symlinks=True)
        for part in "DEBIAN", "usr/bin", "usr/share/applications", "usr/share/icons/hicolor/scalable/apps":
            (root / part).mkdir(parents=True)
        (root / "usr/bin/berth").symlink_to("/opt/berth/bin/berth")
        shutil.copyfile(HERE / "berth.desktop", root / "usr/share/applications/berth.desktop")
        shutil.copyfile(HERE / "berth.svg", root / "usr/share/icons/hicolor/scalable/apps/berth.svg")
        size = sum(each.stat().st_size for each in image.files()) // 1024
        (root / "DEBIAN/control").write_text(CONTROL.format(version=image.version, architecture=architecture, kibibytes=size))
        subprocess.run(["chmod", "-R", "u=rwX,go=rX", root], check=True)
        subprocess.run(["dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", root, file], stdout=subprocess.DEVNULL, check=True)
    return file
