# Builds each level of trials.json, plays each of its runs, and writes what happened to played.json.
extends SceneTree

const Player = preload("player.gd")
const TERRAIN = 1
const PLAYERS = 2

var levels
var played = []
var stage
var runs = []


# Recorded inputs, one for each tick. Nothing is pressed before they begin or after they end.
class Pad:
	var inputs
	var tick

	func now():
		return inputs[tick] if tick >= 0 and tick < inputs.size() else [0, [], []]

	func get_axis():
		return now()[0]

	func is_action_just_pressed(action):
		return action in now()[1]

	func is_action_just_released(action):
		return action in now()[2]


class Run:
	var player
	var shape
	var ticks
	var over = false
	var record = {"path": [], "grounded": [], "touched": [], "end": null}


func _initialize():
	var file = File.new()
	file.open("res://trials.json", File.READ)
	levels = parse_json(file.get_as_text())


# Called before the nodes' _physics_process, so it sees where the last tick left each player.
func _iteration(_delta):
	var going = false
	for run in runs:
		if not run.over:
			watch(run)
			going = true
	if going:
		return
	if stage:
		stage.free()
		stage = null
	if played.size() == levels.size():
		var file = File.new()
		file.open("res://played.json", File.WRITE)
		file.store_string(to_json(played))
		file.close()
		quit()
	else:
		build(levels[played.size()])


func build(level):
	stage = Node2D.new()
	root.add_child(stage)
	for part in level.parts:
		stage.add_child(make_part(part))
	runs = []
	played.append([])
	for given in level.runs:
		var run = Run.new()
		run.player = make_player(level, given)
		run.shape = run.player.get_child(0)
		run.ticks = given.inputs.size() + given.extra_ticks
		stage.add_child(run.player)
		runs.append(run)
		played.back().append(run.record)
		watch(run)


func make_part(part):
	var body = StaticBody2D.new() if part.role in ["solid", "one-way"] else Area2D.new()
	body.collision_layer = TERRAIN
	body.set_meta("part", part)
	var collider
	if part.has("box"):
		collider = box(part.box[0], part.box[1], part.box[2], part.box[3])
	else:
		collider = CollisionPolygon2D.new()
		var points = PoolVector2Array()
		for point in part.points:
			points.append(Vector2(point[0], point[1]))
		if part.closed:
			collider.polygon = points
		else:
			collider.free()
			collider = CollisionShape2D.new()
			collider.shape = SegmentShape2D.new()
			collider.shape.a = points[0]
			collider.shape.b = points[1]
	collider.one_way_collision = part.role == "one-way"
	body.add_child(collider)
	return body


func make_player(level, given):
	var player = Player.new()
	for name in level.player:
		player.set(name, level.player[name])
	player.collision_layer = PLAYERS
	player.collision_mask = TERRAIN
	player.position = Vector2(given.start[0], given.start[1])
	player.add_child(box(-level.width / 2, -level.height, level.width / 2, 0))
	player.pad = Pad.new()
	player.pad.inputs = given.inputs
	player.pad.tick = -given.settle_ticks - 1
	return player


func box(left, top, right, bottom):
	var collider = CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.extents = Vector2(right - left, bottom - top) / 2
	collider.position = Vector2(left + right, top + bottom) / 2
	return collider


func watch(run):
	var player = run.player
	player.pad.tick += 1
	if player.pad.tick >= 0:
		run.record.path.append([player.position.x, player.position.y])
		run.record.grounded.append(player.is_on_floor())
	for part in areas_touching(run.shape):
		if part.role == "hazard":
			run.record.end = "dead"
		elif not part.thing in run.record.touched:
			run.record.touched.append(part.thing)
		if part.role == "goal" and not run.record.end:
			run.record.end = "goal"
	if run.record.end or player.pad.tick >= run.ticks:
		run.over = true
		player.set_physics_process(false)


# Asked directly, since an Area2D's signals come a tick late.
func areas_touching(collider):
	var query = Physics2DShapeQueryParameters.new()
	query.set_shape(collider.shape)
	query.transform = collider.global_transform
	query.collide_with_areas = true
	query.collide_with_bodies = false
	var parts = []
	for hit in stage.get_world_2d().direct_space_state.intersect_shape(query):
		parts.append(hit.collider.get_meta("part"))
	return parts
