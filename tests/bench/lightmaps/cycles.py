"""blender -b -t 1 --python cycles.py -- MODEL SAMPLES [SKY]: bakes irradiance / pi at 256 x 256 with four bounces.

cycles.raw gets the bake call's CPU seconds and then the RGBA texels, top row first, all as floats."""
import math
import sys
import time

import bpy
import numpy

numpy.bool = bool
model, samples, *sky = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=model)
target = bpy.data.images.new("target", 256, 256, float_buffer=True)


def add(tree, kind, *inputs):
    node = tree.nodes.new(kind)
    for socket, value in zip(node.inputs, inputs):
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, socket)
        else:
            socket.default_value = value
    return node


# One-sided and diffuse; white to the bake's own rays, so that no channel is lost where the colour is divided out.
for tree in (material.node_tree for material in bpy.data.materials if material.node_tree):
    was = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED").inputs
    color = add(tree, "ShaderNodeMixRGB", add(tree, "ShaderNodeLightPath").outputs["Is Camera Ray"], was["Base Color"].default_value, (1, 1, 1, 1))
    glow = add(tree, "ShaderNodeEmission", was["Emission"].default_value, was["Emission Strength"].default_value)
    front = add(tree, "ShaderNodeAddShader", add(tree, "ShaderNodeBsdfDiffuse", color.outputs[0]).outputs[0], glow.outputs[0])
    sided = add(tree, "ShaderNodeMixShader", add(tree, "ShaderNodeNewGeometry").outputs["Backfacing"], front.outputs[0])
    tree.links.new(sided.outputs[0], next(node for node in tree.nodes if node.type == "OUTPUT_MATERIAL").inputs[0])
    tree.nodes.active = add(tree, "ShaderNodeTexImage")
    tree.nodes.active.image = target

scene = bpy.context.scene
if sky:
    scene.world = bpy.data.worlds.new("World")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    turned = add(tree, "ShaderNodeMapping", add(tree, "ShaderNodeTexCoord").outputs["Generated"], (0, 0, 0), (0, 0, -math.pi / 2))
    picture = add(tree, "ShaderNodeTexEnvironment", turned.outputs[0])
    picture.image = bpy.data.images.load(sky[0])
    tree.links.new(picture.outputs[0], tree.nodes["Background"].inputs[0])

bpy.ops.object.select_all(action="DESELECT")
for item in (item for item in bpy.data.objects if item.type == "MESH"):
    item.select_set(True)
    bpy.context.view_layer.objects.active = item
if len(bpy.context.selected_objects) > 1:
    bpy.ops.object.join()
scene.render.engine = "CYCLES"
cycles = scene.cycles
cycles.samples, cycles.diffuse_bounces, cycles.sample_clamp_indirect = int(samples), 4, 0
cycles.use_denoising = cycles.use_adaptive_sampling = False
start = time.process_time()
bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0)
seconds = time.process_time() - start
numpy.append(seconds, numpy.reshape(target.pixels[:], (256, -1))[::-1]).astype("f4").tofile("cycles.raw")
