"""blender -b --python blender.py -- WIDTH HEIGHT: renders each shot of shots.json as blender_NAME.png, in Cycles."""
import json
import math
import sys
from pathlib import Path

import bpy
from mathutils import Color, Vector

sys.path.insert(0, ".")
import surftool_lightmap


def z_up(point):
    return Vector((point[0], -point[2], point[1]))


def make_diffuse(material, unlit):
    tree = material.node_tree
    for shader in (node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"):
        inputs = shader.inputs
        # Whatever read the metalness now reads 0.
        for link in list(inputs["Metallic"].links[0].from_socket.links) if inputs["Metallic"].is_linked else []:
            socket = link.to_socket
            tree.links.remove(link)
            socket.default_value = 0 if socket.type == "VALUE" else (0, 0, 0)
        inputs["Specular"].default_value = 0
        if unlit:
            output = next(node for node in tree.nodes if node.type == "OUTPUT_MATERIAL")
            tree.links.new(inputs["Base Color"].links[0].from_socket, output.inputs["Surface"])


for shot in json.loads(Path("shots.json").read_text()):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    surftool_lightmap.register()
    bpy.ops.import_scene.surftool_lightmap(filepath=shot["model"])
    surftool_lightmap.unregister()
    for material in bpy.data.materials:
        make_diffuse(material, shot["unlit"])
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.sensor_fit = "VERTICAL"
    scene.camera.data.angle_y = math.radians(shot["fov"])
    scene.camera.location = z_up(shot["position"])
    scene.camera.rotation_euler = (z_up(shot["target"]) - z_up(shot["position"])).to_track_quat("-Z", "Y").to_euler()
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = Color(shot["background"]).from_srgb_to_scene_linear()
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 2, False, 0.01
    scene.view_settings.view_transform, scene.render.dither_intensity = "Standard", 0
    scene.render.resolution_x, scene.render.resolution_y = map(int, sys.argv[-2:])
    scene.render.filepath = str(Path(f"blender_{shot['name']}.png").resolve())
    bpy.ops.render.render(write_still=True)
