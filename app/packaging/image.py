"""Builds the folder that every package holds: the launcher in bin, the jar and Java's options in lib, and a Java in runtime."""

import dataclasses
import glob
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import training

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TARGET = ROOT / "app/target"
SYSTEM = {"linux": "linux", "darwin": "macos", "win32": "windows"}[sys.platform]
PROCESSOR = {"amd64": "x86_64", "arm64": "aarch64"}.get(platform.machine().lower(), platform.machine())

# `jdeps` finds the first five. The others are providers, which are looked up at run time.
MODULES = "java.base java.desktop java.sql jdk.jfr jdk.unsupported jdk.charsets jdk.crypto.ec jdk.accessibility".split()
FIRST_JAVA_WITH_CACHE = 25

# Java uses a cache only if the jar has the time that it had when the cache was made. Archives keep whole seconds.
JAR_TIME = 1_700_000_000


@dataclasses.dataclass(frozen=True)
class Image:
    folder: Path
    version: str
    java_release: dict[str, str]

    @property
    def name(self) -> str:
        return f"berth-{self.version}-{SYSTEM}-{PROCESSOR}"

    def files(self) -> list[Path]:
        return sorted(file for file in self.folder.rglob("*") if file.is_file())


def maven(*arguments: str) -> None:
    program = shutil.which("mvn") or sys.exit("Building Berth needs Maven, and Java 17 or later.")
    subprocess.run([program, "-B", "-q", "-Dquick", *arguments], cwd=ROOT, stdin=subprocess.DEVNULL, check=True)


def build_jar() -> None:
    maven("-Dmaven.test.skip", "package")


def release(jdk: Path) -> dict[str, str]:
    return dict(re.findall(r'^(\w+)="(.*)"', (jdk / "release").read_text(), re.M))


def feature(jdk: Path) -> int:
    return int(re.split(r"\D", release(jdk)["JAVA_VERSION"])[0])


def newest_jdk() -> Path:
    homes = [*glob.glob("/usr/lib/jvm/*"), *glob.glob("/Library/Java/JavaVirtualMachines/*/Contents/Home"), os.environ.get("JAVA_HOME")]
    if jlink := shutil.which("jlink"):
        homes.append(str(Path(jlink).resolve().parents[1]))
    jdks = [Path(home) for home in homes if home and shutil.which("jlink", path=str(Path(home, "bin"))) and Path(home, "release").exists()]
    if not jdks:
        sys.exit("No JDK was found. Set JAVA_HOME to one.")
    return max(jdks, key=feature)


def is_for_another_platform(entry: str) -> bool:
    """SQLite and tree-sitter bring native code for some thirty platforms."""
    if re.match(r"org/sqlite/native/.*[^/]$", entry):
        return not entry.startswith(f"org/sqlite/native/{SYSTEM.capitalize().replace('Macos', 'Mac')}/{PROCESSOR}/")
    return re.match(r"lib/.*tree-sitter", entry) is not None and not entry.startswith(f"lib/{PROCESSOR}-{SYSTEM}-")


def modernised_classes(jdk: Path) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([jdk / "bin/java", HERE / "ModerniseClasses.java", TARGET / "berth.jar", folder], check=True)
        return {file.relative_to(folder).as_posix(): file.read_bytes() for file in Path(folder).rglob("*.class")}


def copy_jar(to: Path, replaced: dict[str, bytes]) -> None:
    """The copy is not compressed: it is read faster, and the package around it compresses it better."""
    with zipfile.ZipFile(TARGET / "berth.jar") as whole, zipfile.ZipFile(to, "w") as copy:
        for entry in whole.infolist():
            if not is_for_another_platform(entry.filename):
                copy.writestr(zipfile.ZipInfo(entry.filename), replaced.get(entry.filename) or whole.read(entry))
    os.utime(to, (JAR_TIME, JAR_TIME))


def option_files(kind: str) -> list[Path]:
    """Java's options for the console or for a command, and those that only this system takes."""
    return [file for file in (HERE / f"{kind}.options", HERE / f"{kind}-{SYSTEM}.options") if file.exists()]


def build(jdk: Path) -> Image:
    folder = TARGET / "image/berth"
    shutil.rmtree(folder, ignore_errors=True)
    for part in "bin", "lib":
        (folder / part).mkdir(parents=True)
    subprocess.run(
        [jdk / "bin/jlink", "--add-modules", ",".join(MODULES), "--strip-java-debug-attributes", "--no-header-files", "--no-man-pages",
         "--output", folder / "runtime"], check=True)
    has_cache = feature(jdk) >= FIRST_JAVA_WITH_CACHE
    copy_jar(folder / "lib/berth.jar", modernised_classes(jdk) if has_cache else {})
    shutil.copy(HERE / ("berth.cmd" if SYSTEM == "windows" else "berth"), folder / "bin")
    shutil.copy(HERE / "berth.svg", folder / "lib")
    for kind in "command", "console":
        files = option_files(kind) if has_cache else [ROOT / f"app/{kind}.options"]
        (folder / f"lib/{kind}.options").write_bytes(b"".join(file.read_bytes() for file in files))
    if has_cache:
        training.write_caches(folder, ROOT)
    else:
        print(f"Java {feature(jdk)} has no ahead-of-time cache. With Java {FIRST_JAVA_WITH_CACHE}, Berth starts faster.", file=sys.stderr)
        subprocess.run([folder / "runtime/bin/java", "-Xshare:dump"], stdout=subprocess.DEVNULL, check=True)
    # jlink writes some files read-only, which Windows then refuses to delete.
    for file in folder.rglob("*"):
        file.chmod(0o755 if file.stat().st_mode & 0o100 else 0o644)
    version = ElementTree.parse(ROOT / "pom.xml").findtext("{*}version", "")
    return Image(folder, version, release(jdk))
