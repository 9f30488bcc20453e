"""run.py STAGE FOLDER ENGINE...: bakes small scenes with the installed surftool, has each engine render them
through the installed importers, and compares. FOLDER/work keeps every picture, and sheet.png shows them side by side.

Engines draw diffuse light alone, as the preview does, at twice its size. A shot passes if the mean difference is
under three sRGB steps."""
import functools
import http.server
import json
import os
import shutil
import struct
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
from PIL import Image

WIDTH, HEIGHT, FINENESS = 320, 240, 2
MOST_ERROR = 3
HERE = Path(__file__).resolve().parent
STAGE, FOLDER = (Path(name).resolve() for name in sys.argv[1:3])
SHARE, WORK = STAGE / "share/surftool", FOLDER / "work"
LARGE = [WIDTH * FINENESS, HEIGHT * FINENESS]

ROOM_VIEW = {"position": [1.8, 1.5, 1.8], "target": [-0.6, 1, -0.8], "fov": 60}
CRATE_VIEW = {"position": [1.3, 1.5, 1.7], "target": [0, 0.45, 0], "fov": 40}
CHAPEL_VIEW = {"position": [0, 2, 0], "target": [4, 2, 1], "fov": 70}
# Dim enough to stay below the preview's highlight roll-off, which the engines are not given.
LIGHTS = [{"type": "sky", "intensity": 0.6}, {"type": "sun", "direction": [-0.2, -0.62, 1], "intensity": 2.5, "radius": 1}]
SKY = [1.055 * 0.6 ** (1 / 2.4) - 0.055] * 3
STUDIO = [0.235, 0.251, 0.282]


def run(*command):
    done = subprocess.run([str(word) for word in command], cwd=WORK, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=1800)
    with open(WORK / "log.txt", "a") as log:
        log.write(done.stdout)
    if done.returncode or "SCRIPT ERROR" in done.stdout:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-3000:]}")


def bake(operation, **keys):
    (WORK / "job.yaml").write_text(json.dumps({"version": 1, operation: keys}, default=str))
    run(STAGE / "bin/surftool", operation, "job.yaml", "-q")


def edit(source, target, change):
    data = (WORK / source).read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    document = json.loads(data[20:end])
    change(document)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    (WORK / target).write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(data) - end, len(text), b"JSON") + text + data[end:])


def add_lamp(document):
    """In candelas, as Blender writes it. An engine that let it shine as well would show white."""
    document.setdefault("extensionsUsed", []).append("KHR_lights_punctual")
    document["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 2700, "color": [1, 0.85, 0.7]}]}}
    document["scenes"][0]["nodes"].append(len(document["nodes"]))
    document["nodes"].append({"name": "Lamp", "translation": [0.4, 1.7, 0.6], "extensions": {"KHR_lights_punctual": {"light": 0}}})


def make_unlit(document):
    document.setdefault("extensionsUsed", []).append("KHR_materials_unlit")
    for material in document["materials"]:
        material["extensions"] = {"KHR_materials_unlit": {}}


def make_shots():
    """Writes each shot's model, and our own picture of it as ours_NAME.png."""
    fixtures, size = SHARE / "fixtures", {"preview_size": [WIDTH, HEIGHT]}
    bake("wear", model=fixtures / "room.obj", output={"model": "worn_room.glb"})
    bake("wetsim", model="worn_room.glb", stains=[{"ray": {"from": [0.2, 0.3, 0.2], "direction": [0, -1, 0]}, "major": 0.05}], output={"model": "stained.glb"})
    edit("stained.glb", "lamplit.glb", add_lamp)
    bake("lightbake", model="lamplit.glb", texturing="lightmap", size=256, texels_per_meter=24, samples=16, lights=LIGHTS, camera=ROOM_VIEW, **size,
         output={"model": "lit.glb", "lightmap": "page<page>.png", "preview": "ours_lit.png"})
    assert (WORK / "page1.png").exists(), "the lit scene should take several pages"
    shutil.copy(WORK / "lit.glb", WORK / "lit_in_game.glb")
    shutil.copy(WORK / "ours_lit.png", WORK / "ours_lit_in_game.png")

    bake("lightbake", model=fixtures / "crate.obj", albedo=fixtures / "crate_paint.png", size=128, atlas_size=1024, samples=16, lights=LIGHTS,
         camera=CRATE_VIEW, **size, output={"model": "atlas.glb", "preview": "ours_atlas.png"})
    bake("wear", model=fixtures / "crate.obj", output={"model": "worn.glb"})
    edit("worn.glb", "worn_unlit.glb", make_unlit)
    bake("mesh", model="worn_unlit.glb", camera=CRATE_VIEW, **size, output={"preview": "ours_worn.png"})
    bake("lightbake", map=fixtures / "chapel.bsp", palette=fixtures / "chapel.lmp", output={"model": "quake.glb"})
    bake("mesh", model="quake.glb", camera=CHAPEL_VIEW, **size, output={"preview": "ours_quake.png"})
    shots = [("lit", ROOM_VIEW, SKY), ("lit_in_game", ROOM_VIEW, SKY), ("atlas", CRATE_VIEW, SKY), ("worn", CRATE_VIEW, STUDIO), ("quake", CHAPEL_VIEW, STUDIO)]
    return [{"name": name, "model": f"{name}.glb", "unlit": name == "worn", "background": background, **view} for name, view, background in shots]


def godot():
    project, program = WORK / "project", os.environ["GODOT"]
    shutil.copytree(SHARE / "engines/godot", project)
    for file in (HERE / "godot.gd", SHARE / "recipes/wear-plan.gdshader", WORK / "lit.glb"):
        shutil.copy(file, project)
    (project / "project.godot").write_text('config_version=5\n[editor_plugins]\nenabled=PackedStringArray("res://addons/surftool_lightmap/plugin.cfg")\n')
    run(STAGE / "bin/surftool", "wear", SHARE / "recipes/wear-plan.yaml", "-o", WORK, "-q")
    home = ["env", f"HOME={WORK}"]
    run(*home, program, "--path", project, "--headless", "--import")
    run(*home, "xvfb-run", "-a", "-s", "-screen 0 1024x768x24 -nolisten tcp", program, "--path", project, "--rendering-method", "gl_compatibility",
        "--audio-driver", "Dummy", "--resolution", "{}x{}".format(*LARGE), "-s", "godot.gd")


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def three():
    (WORK / "three").symlink_to(FOLDER / "node_modules/three")
    for file in (HERE / "three.html", HERE / "three.mjs", SHARE / "engines/three/surftool-lightmap.js"):
        shutil.copy(file, WORK)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=WORK)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        run("node", "three.mjs", f"http://127.0.0.1:{server.server_port}/three.html", *LARGE)
        server.shutdown()


def blender():
    shutil.copy(SHARE / "engines/blender/surftool_lightmap.py", WORK)
    run("blender", "-b", "--python-exit-code", 1, "--python", HERE / "blender.py", "--", *LARGE)


def picture(name):
    """At the preview's size, averaged in linear light."""
    stored = np.asarray(Image.open(WORK / f"{name}.png").convert("RGB")) / 255
    linear = np.where(stored <= 0.04045, stored / 12.92, ((stored + 0.055) / 1.055) ** 2.4)
    linear = linear.reshape(HEIGHT, len(stored) // HEIGHT, WIDTH, -1, 3).mean((1, 3))
    return 255 * np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def wrong_plan_squares():
    worn = np.asarray(Image.open(WORK / "wear-plan.png").convert("L")) > 127
    assert worn[1].any() and not worn[1].all(), "the wall's row of the plan should be mixed"
    step = WIDTH / worn.shape[1]
    columns = ((np.arange(worn.shape[1]) + 0.5) * step).astype(int)
    rows = ((np.arange(len(worn)) + 0.5 - len(worn) / 2) * step + HEIGHT / 2).astype(int)
    floor, wall = picture("godot_plan_floor") > 127, picture("godot_plan_wall") > 127
    sights = ((floor[rows][:, columns], worn, 0), (wall[HEIGHT // 2 + 20, columns], worn[1], 1), (wall[HEIGHT // 2 - 20, columns], worn[1], 2))
    return sum((seen != (expected[..., None] & (np.arange(3) == channel))).any(-1).sum() for seen, expected, channel in sights)


def main():
    engines, faults = sys.argv[3:], 0
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    shots = make_shots()
    rows = {"ours": {shot["name"]: picture(f"ours_{shot['name']}") for shot in shots}}
    assert all(ours.std() > 10 for ours in rows["ours"].values()), "a preview shows next to nothing"
    for engine in engines:
        # Only Godot has two ways in: its editor, and a running game.
        own = [shot for shot in shots if engine == "godot" or shot["name"] != "lit_in_game"]
        (WORK / "shots.json").write_text(json.dumps(own))
        {"godot": godot, "three": three, "blender": blender}[engine]()
        rows[engine] = {shot["name"]: picture(f"{engine}_{shot['name']}") for shot in own}
        for name, got in rows[engine].items():
            error = np.abs(got - rows["ours"][name]).mean()
            faults += error >= MOST_ERROR
            print(f"{'ok  ' if error < MOST_ERROR else 'FAIL'} {engine}, {name}: mean error {error:.2f} sRGB steps", flush=True)
    if "godot" in engines:
        wrong = wrong_plan_squares()
        faults += wrong > 0
        print(f"{'FAIL' if wrong else 'ok  '} godot, wear-plan.gdshader: {wrong} squares wrong")
    sheet = np.vstack([np.hstack([row.get(name, 0 * ours) for name, ours in rows["ours"].items()]) for row in rows.values()])
    Image.fromarray(sheet.round().astype(np.uint8)).save(WORK / "sheet.png")
    print(f"The pictures are in {WORK}; sheet.png has a row each for {', '.join(rows)}.")
    return 1 if faults else 0


sys.exit(main())
