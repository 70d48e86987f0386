# Plays each run of scenes.json, and writes where the feet were to played.json.
extends SceneTree

const Runner := preload("res://runner.gd")
const Terrain := preload("res://terrain.gd")


func _initialize() -> void:
	var played := []
	for scene in JSON.parse_string(FileAccess.get_file_as_string("res://scenes.json")):
		var terrain := Terrain.new(scene)
		root.add_child(terrain)
		for _frame in 3:  # for the layers to make their bodies
			await physics_frame
		played.append(scene.runs.map(replay.bind(scene.player)))
		terrain.free()
	var file := FileAccess.open("res://played.json", FileAccess.WRITE)
	file.store_string(JSON.stringify(played))
	file.close()
	quit()


func replay(run: Dictionary, player: Dictionary) -> Array:
	var runner := Runner.new(player)
	runner.position = Vector2(run.start[0], run.start[1])
	root.add_child(runner)
	var rows := []
	for keys in run.inputs:
		runner.tick(keys[0], keys[1], keys[2])
		rows.append([runner.position.x, runner.position.y, int(runner.is_on_floor())])
	runner.free()
	return rows
