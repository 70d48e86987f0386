# The terrain of level.json.
extends Node2D

const Terrain := preload("res://terrain.gd")


func _ready() -> void:
	add_child(Terrain.new(JSON.parse_string(FileAccess.get_file_as_string("res://level.json"))))
