@tool
extends GLTFDocumentExtension
## Reads MOZ_lightmap. The editor's plugin registers it; a game that loads glTF files as it runs
## calls GLTFDocument.register_gltf_document_extension itself.

const BakedLight: GDScript = preload("baked_light.gd")
const EXTENSION: String = "MOZ_lightmap"

## Whether the file's own lights are in its lightmap. Unless they were left out with
## `model_lights: 0`, they must not light the same surfaces again.
var lights_were_baked: bool = ProjectSettings.get_setting("surftool/lights_were_baked", true)


func _get_supported_extensions() -> PackedStringArray:
	return PackedStringArray([EXTENSION])


func _import_preflight(_state: GLTFState, extensions: PackedStringArray) -> Error:
	return OK if extensions.has(EXTENSION) else ERR_SKIP


func _import_post(state: GLTFState, root: Node) -> Error:
	var pages: Array[Image] = []
	var page_numbers: Dictionary = {}
	var materials: Array[Material] = state.get_materials()
	for index: int in materials.size():
		var named: Dictionary = state.json["materials"][index].get("extensions", {}).get(EXTENSION, {})
		if named.is_empty():
			continue
		var image: int = state.json["textures"][int(named["index"])]["source"]
		var key: Array = [image, named.get("intensity", 1.0)]
		if not page_numbers.has(key):
			var page: Image = _decode(_image_file(state, image), key[1])
			if page == null:
				push_error("Image %d of %s is no PNG, and so no lightmap." % [image, state.filename])
				return ERR_FILE_CORRUPT
			page_numbers[key] = pages.size()
			pages.append(page)
		materials[index].set_meta(BakedLight.PAGE, page_numbers[key])
	if pages.is_empty():
		return OK

	var baked: LightmapGI = BakedLight.new()
	baked.name = "BakedLight"
	baked.pages = pages
	root.add_child(baked, true)
	baked.owner = root
	if lights_were_baked:
		for light: Light3D in root.find_children("*", "Light3D", true, false):
			light.light_bake_mode = Light3D.BAKE_STATIC
	return OK


## From the model's own bytes, since the editor may compress the texture that it makes of them.
func _image_file(state: GLTFState, index: int) -> PackedByteArray:
	var image: Dictionary = state.json["images"][index]
	if image.has("bufferView"):
		return state.get_buffer_views()[int(image["bufferView"])].load_buffer_view_data(state)
	var uri: String = image.get("uri", "")
	if uri.begins_with("data:"):
		return Marshalls.base64_to_raw(uri.get_slice(",", 1))
	return FileAccess.get_file_as_bytes(state.base_path.path_join(uri.uri_decode()))


## Linear half floats. Image.srgb_to_linear would round the dark end back to 8 bits.
func _decode(file: PackedByteArray, intensity: float) -> Image:
	var stored: Image = Image.new()
	if stored.load_png_from_buffer(file) != OK:
		return null
	stored.convert(Image.FORMAT_RGB8)
	var levels: PackedFloat32Array = []
	for level: int in 256:
		levels.append(Color8(level, 0, 0).srgb_to_linear().r * intensity)
	var bytes: PackedByteArray = stored.get_data()
	var light: PackedFloat32Array = []
	light.resize(bytes.size())
	for at: int in bytes.size():
		light[at] = levels[bytes[at]]
	var page: Image = Image.create_from_data(
			stored.get_width(), stored.get_height(), false, Image.FORMAT_RGBF, light.to_byte_array())
	page.convert(Image.FORMAT_RGBAH)
	return page
