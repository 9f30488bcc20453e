"""Imports a glTF with its MOZ_lightmap, as `surftool lightbake --texturing lightmap` writes it.

Install it as an add-on, for File > Import > Lightmapped glTF; or run

    blender --python surftool_lightmap.py -- lit.glb

Each lit material shows its baked light as emission, and stops reflecting diffusely, so that no
light counts twice. Its highlights and its metal still answer to the scene.
"""
import base64
import json
import struct
import sys
import tempfile
import urllib.parse
from pathlib import Path
from typing import Any, Optional, Union

import bpy
import numpy
from bpy_extras.io_utils import ImportHelper

bl_info = {"name": "surftool lightmaps", "blender": (3, 4, 0), "category": "Import-Export",
           "location": "File > Import > Lightmapped glTF"}

EXTENSION = "MOZ_lightmap"
TAG = "surftool_material"
Json = dict[str, Any]
Value = Union[bpy.types.NodeSocket, tuple[float, ...]]


def read_document(path: Path) -> tuple[Json, bytes]:
    """The JSON, and a GLB's binary chunk with its header."""
    data = path.read_bytes()
    if data[:4] != b"glTF":
        return json.loads(data), b""
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[20:end]), data[end:]


def write_tagged(document: Json, chunk: bytes, folder: Path, path: Path) -> None:
    """Blender drops the extension and renames materials, so it is given a copy in which each is numbered."""
    document = json.loads(json.dumps(document))
    for number, material in enumerate(document.get("materials", [])):
        extras = material.get("extras")
        material["extras"] = {**(extras if isinstance(extras, dict) else {}), TAG: number}
    for item in document.get("buffers", []) + document.get("images", []):
        if not item.get("uri", "data:").startswith("data:"):
            item["uri"] = urllib.parse.quote((folder / urllib.parse.unquote(item["uri"])).as_posix())
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(chunk), len(text), b"JSON") + text + chunk)


def file_of(item: Json, document: Json, chunk: bytes, folder: Path) -> bytes:
    """The bytes of an image or a buffer."""
    if "bufferView" in item:
        view = document["bufferViews"][item["bufferView"]]
        start = view.get("byteOffset", 0)
        return file_of(document["buffers"][view["buffer"]], document, chunk, folder)[start:start + view["byteLength"]]
    if "uri" not in item:
        return chunk[8:]
    if item["uri"].startswith("data:"):
        return base64.b64decode(item["uri"].partition(",")[2])
    return (folder / urllib.parse.unquote(item["uri"])).read_bytes()


def packed_image(name: str, file: bytes) -> bpy.types.Image:
    image = bpy.data.images.new(name, 1, 1)
    image.pack(data=file, data_len=len(file))
    image.source = "FILE"
    image.colorspace_settings.name = "sRGB"
    return image


def value_of(socket: bpy.types.NodeSocket) -> Value:
    if socket.is_linked:
        return socket.links[0].from_socket
    value = socket.default_value
    return (value,) * 3 if isinstance(value, float) else tuple(value)[:3]


def combine(tree: bpy.types.NodeTree, operation: str, *values: Value) -> bpy.types.NodeSocket:
    node = tree.nodes.new("ShaderNodeVectorMath")
    node.operation = operation
    node.hide = True
    node.location = (-250, 900 - 45 * sum(other.type == "VECT_MATH" for other in tree.nodes))
    for socket, value in zip(node.inputs, values):
        if isinstance(value, tuple):
            socket.default_value = value
        else:
            tree.links.new(value, socket)
    return node.outputs[0]


def light_material(material: bpy.types.Material, image: bpy.types.Image, intensity: float, uv_map: str) -> None:
    tree = material.node_tree
    shader = next((node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"), None)
    if shader is None:  # an unlit material stays so
        return
    inputs = shader.inputs
    transmission = inputs.get("Transmission Weight") or inputs["Transmission"]
    emission = inputs.get("Emission Color") or inputs["Emission"]
    uvs, texture = tree.nodes.new("ShaderNodeUVMap"), tree.nodes.new("ShaderNodeTexImage")
    uvs.uv_map, uvs.location = uv_map, (-800, 900)
    texture.image, texture.extension, texture.label, texture.location = image, "EXTEND", "LIGHTMAP", (-600, 900)
    tree.links.new(uvs.outputs[0], texture.inputs[0])

    color = value_of(inputs["Base Color"])
    glossy = combine(tree, "MULTIPLY", color, combine(tree, "MAXIMUM", value_of(inputs["Metallic"]), value_of(transmission)))
    diffuse = combine(tree, "SUBTRACT", color, glossy)
    light = combine(tree, "MULTIPLY", texture.outputs["Color"], (intensity,) * 3)
    own = combine(tree, "MULTIPLY", value_of(emission), value_of(inputs["Emission Strength"]))
    tree.links.new(combine(tree, "MULTIPLY_ADD", diffuse, light, own), emission)
    tree.links.new(glossy, inputs["Base Color"])
    for link in inputs["Emission Strength"].links:
        tree.links.remove(link)
    inputs["Emission Strength"].default_value = 1


def import_gltf(path: Path, lights_were_baked: bool = True) -> list[bpy.types.Object]:
    """Returns the new objects."""
    path = path.resolve()
    document, chunk = read_document(path)
    if "bool" not in vars(numpy):  # Blender 3.4's importer uses a name that its numpy may lack
        numpy.bool = bool
    before = set(bpy.data.objects)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / f"{path.stem}.glb"
        write_tagged(document, chunk, path.parent, copy)
        bpy.ops.import_scene.gltf(filepath=str(copy))
    objects = [item for item in bpy.data.objects if item not in before]

    pages: dict[int, bpy.types.Image] = {}
    for mesh in (item.data for item in objects if item.type == "MESH"):
        for material in filter(None, mesh.materials):
            number: Optional[int] = material.pop(TAG, None)
            named = number is not None and document["materials"][number].get("extensions", {}).get(EXTENSION)
            if not named:
                continue
            source = document["textures"][named["index"]]["source"]
            if source not in pages:
                file = file_of(document["images"][source], document, chunk, path.parent)
                pages[source] = packed_image(f"{path.stem} lightmap {len(pages)}", file)
            light_material(material, pages[source], named.get("intensity", 1), mesh.uv_layers[named.get("texCoord", 0)].name)
    for light in (item for item in objects if item.type == "LIGHT" and pages and lights_were_baked):
        light.hide_render = light.hide_viewport = True
    return objects


class ImportLightmapped(bpy.types.Operator, ImportHelper):
    """Import a glTF file with its baked light"""
    bl_idname = "import_scene.surftool_lightmap"
    bl_label = "Import Lightmapped glTF"
    bl_options = {"UNDO"}

    filter_glob: bpy.props.StringProperty(default="*.glb;*.gltf", options={"HIDDEN"})
    lights_were_baked: bpy.props.BoolProperty(name="Lights were baked", default=True, description="Hide the file's own lights")

    def execute(self, _context: bpy.types.Context) -> set[str]:
        import_gltf(Path(self.filepath), self.lights_were_baked)
        return {"FINISHED"}


def draw_menu(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(ImportLightmapped.bl_idname, text="Lightmapped glTF (.glb/.gltf)")


def register() -> None:
    bpy.utils.register_class(ImportLightmapped)
    bpy.types.TOPBAR_MT_file_import.append(draw_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(draw_menu)
    bpy.utils.unregister_class(ImportLightmapped)


if __name__ == "__main__":
    register()
    for name in sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else []:
        import_gltf(Path(name))
