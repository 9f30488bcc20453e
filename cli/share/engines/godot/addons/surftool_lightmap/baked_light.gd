@tool
extends LightmapGI
## Lights its parent's meshes from an imported lightmap. The data is built when the node is ready,
## because a texture array that is made during an import without a display is saved empty.

## A lit material's metadata of this name holds its page.
const PAGE: StringName = &"surftool_lightmap_page"

## Irradiance / pi, all of one size.
@export var pages: Array[Image] = []


func _ready() -> void:
	if pages.is_empty():
		return
	var array: Texture2DArray = Texture2DArray.new()
	array.create_from_images(pages)
	var data: LightmapGIData = LightmapGIData.new()
	data.lightmap_textures = [array]
	_add_users(get_parent(), data)
	light_data = data


func _validate_property(property: Dictionary) -> void:
	if property["name"] == "light_data":
		property["usage"] &= ~PROPERTY_USAGE_STORAGE


func _add_users(node: Node, data: LightmapGIData) -> void:
	for child: Node in node.get_children():
		if child is LightmapGI and child != self and node != get_parent():
			return # another lit model, placed inside this one
	var instance: MeshInstance3D = node as MeshInstance3D
	var page: int = _page_of(instance.mesh) if instance != null and instance.mesh != null else -1
	if page >= 0:
		instance.gi_mode = GeometryInstance3D.GI_MODE_STATIC
		data.add_user(get_path_to(instance), Rect2(0, 0, 1, 1), page, -1)
	for child: Node in node.get_children():
		_add_users(child, data)


func _page_of(mesh: Mesh) -> int:
	for surface: int in mesh.get_surface_count():
		var material: Material = mesh.surface_get_material(surface)
		if material != null and material.has_meta(PAGE):
			return material.get_meta(PAGE)
	return -1
