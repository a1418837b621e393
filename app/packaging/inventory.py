"""Writes the bill of materials, in CycloneDX: the jar's libraries as Maven resolves them, and the Java that is carried."""

import json
from pathlib import Path

from image import TARGET, Image, maven


def write(image: Image) -> Path:
    # The phase lets the modules find each other; they are already compiled.
    maven("-Dmaven.main.skip", "-Dmaven.resources.skip", "compile", "org.cyclonedx:cyclonedx-maven-plugin:2.9.3:makeBom",
          "-DoutputFormat=json", "-DskipAttach", "-DprojectType=application")
    bill = json.loads((TARGET / "bom.json").read_text(encoding="utf-8"))
    bill["components"].append({
        "type": "platform",
        "bom-ref": "java",
        "name": "OpenJDK",
        "publisher": image.java_release.get("IMPLEMENTOR", "unknown"),
        "version": image.java_release["JAVA_VERSION"],
        "licenses": [{"expression": "GPL-2.0-only WITH Classpath-exception-2.0"}],
    })
    file = TARGET / f"{image.name}.cdx.json"
    file.write_text(json.dumps(bill, indent=2), encoding="utf-8")
    return file
