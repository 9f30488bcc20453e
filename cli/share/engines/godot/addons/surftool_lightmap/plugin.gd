@tool
extends EditorPlugin

const Extension: GDScript = preload("gltf_extension.gd")

var _extension: GLTFDocumentExtension = Extension.new()


func _enter_tree() -> void:
	GLTFDocument.register_gltf_document_extension(_extension)


func _exit_tree() -> void:
	GLTFDocument.unregister_gltf_document_extension(_extension)
