# Loads each DDS in the folder that follows `--`, and saves its largest
# level beside it as an EXR or a PNG. It fails unless each has every mip.
extends SceneTree


func _init() -> void:
	var folder: String = OS.get_cmdline_user_args()[0]
	var failures: int = 0
	for name: String in DirAccess.get_files_at(folder):
		if name.get_extension() == "dds" and not unpack(folder.path_join(name)):
			printerr("Godot cannot load ", name)
			failures += 1
	quit(1 if failures else 0)


func unpack(path: String) -> bool:
	var image: Image = Image.new()
	if image.load_dds_from_buffer(FileAccess.get_file_as_bytes(path)) != OK or not image.has_mipmaps():
		return false
	if image.is_compressed() and image.decompress() != OK:
		return false
	image.clear_mipmaps()
	if path.ends_with("bc6h.dds"):
		return image.save_exr(path + ".exr") == OK
	return image.save_png(path + ".png") == OK
