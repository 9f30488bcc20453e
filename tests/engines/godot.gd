# Renders each shot of shots.json as godot_NAME.png, and then the wear plan's shader.
extends SceneTree


func _initialize() -> void:
	root.mesh_lod_threshold = 0
	var extension: GLTFDocumentExtension = load("res://addons/surftool_lightmap/gltf_extension.gd").new()
	GLTFDocument.register_gltf_document_extension(extension)
	for shot in JSON.parse_string(FileAccess.get_file_as_string("res://../shots.json")):
		var scene: Node = load_model(shot["model"])
		for instance in scene.find_children("*", "MeshInstance3D", true, false):
			for surface in instance.mesh.get_surface_count():
				make_diffuse(instance.mesh.surface_get_material(surface), shot["unlit"])
		var camera := Camera3D.new()
		camera.fov = shot["fov"]
		camera.look_at_from_position(vector(shot["position"]), vector(shot["target"]))
		var sky: Vector3 = vector(shot["background"])
		await save(scene, camera, Color(sky.x, sky.y, sky.z), false, shot["name"])
	await draw_plan()
	quit()


# What lies in the project has been through the editor's import. The rest is loaded as a game would.
func load_model(file: String) -> Node:
	if ResourceLoader.exists("res://" + file):
		return load("res://" + file).instantiate()
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(ProjectSettings.globalize_path("res://").path_join("../" + file), state)
	return document.generate_scene(state)


func make_diffuse(material: BaseMaterial3D, unlit: bool) -> void:
	material.metallic = 0
	material.metallic_specular = 0
	material.ao_enabled = false
	if unlit:
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED


func vector(parts: Array) -> Vector3:
	return Vector3(parts[0], parts[1], parts[2])


func save(scene: Node, camera: Camera3D, background: Color, ambient: bool, name: String) -> void:
	var environment := Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = background
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR if ambient else Environment.AMBIENT_SOURCE_DISABLED
	environment.ambient_light_color = Color.WHITE
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	camera.environment = environment
	scene.add_child(camera)
	root.add_child(scene)
	camera.current = true
	for frame in 3:
		await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png("res://../godot_%s.png" % name)
	scene.free()


func flat(color: Color) -> ImageTexture:
	var image := Image.create(1, 1, false, Image.FORMAT_RGB8)
	image.fill(color)
	return ImageTexture.create_from_image(image)


# New is black, and worn red on the floor, green on a wall and blue above that. The floor is seen
# from above; and the wall, which stands on the far edge of row 1, from the front.
func draw_plan() -> void:
	var map := Image.load_from_file(ProjectSettings.globalize_path("res://").path_join("../wear-plan.png"))
	var material := ShaderMaterial.new()
	material.shader = load("res://wear-plan.gdshader")
	material.set_shader_parameter("wear_map", ImageTexture.create_from_image(map))
	for slot in {"top": Color.RED, "side": Color.GREEN, "upper": Color.BLUE}:
		material.set_shader_parameter(slot, flat(Color.BLACK))
		material.set_shader_parameter(slot + "_worn", flat({"top": Color.RED, "side": Color.GREEN, "upper": Color.BLUE}[slot]))
	var extent := Vector2(map.get_size()) * 3
	for wall in [false, true]:
		var sheet := MeshInstance3D.new()
		var scene := Node3D.new()
		var camera := Camera3D.new()
		sheet.mesh = QuadMesh.new() if wall else PlaneMesh.new()
		sheet.mesh.size = Vector2(extent.x, 8) if wall else extent
		sheet.material_override = material
		sheet.position = Vector3(extent.x / 2, 4, 3) if wall else Vector3(extent.x / 2, 0, extent.y / 2)
		scene.add_child(sheet)
		camera.projection = Camera3D.PROJECTION_ORTHOGONAL
		camera.keep_aspect = Camera3D.KEEP_WIDTH
		camera.size = extent.x
		camera.look_at_from_position(sheet.position + (Vector3.BACK if wall else Vector3.UP) * 9, sheet.position, Vector3.UP if wall else Vector3.FORWARD)
		await save(scene, camera, Color.GRAY, true, "plan_wall" if wall else "plan_floor")
