# Plays a route of `reach` through the game's input actions. Exits with 1 if the player does not
# arrive, and with 2 if the test cannot be set up. In the project's folder:
#
#     godot --headless --fixed-fps 60 --script THIS_FILE.gd -- --scene=res://level.tscn
#
# Each of these may follow the `--`, or be set in `options`:
#     --scene=PATH    default: the main scene
#     --player=NODE   default: the CharacterBody2D in the group "player", or so named, or the only one
#     --map=NODE      whose coordinates are the map's; default: the first tile map that collides
#     --left=ACTION   and --right, --jump and so on; default: move_left, left or ui_left, and alike
extends SceneTree

var options := {}

# Positions are in map pixels. Each input is [ticks, stick, buttons pressed, buttons released].
# {constants}
const WARM_UP_TICKS = 5
const GRACE_TICKS = 10


# An action counts as just pressed in the physics frame after the call, so calls come last in a frame.
class EndOfFrame:
	extends Node
	signal reached

	func _physics_process(_delta: float) -> void:
		reached.emit()


var player: CharacterBody2D
var collider: Node2D
var map := Transform2D.IDENTITY
var actions := {}


func _initialize() -> void:
	for argument in OS.get_cmdline_user_args():
		options[argument.get_slice("=", 0).trim_prefix("--")] = argument.get_slice("=", 1)
	var frame := EndOfFrame.new()
	frame.process_physics_priority = 1 << 30
	frame.process_mode = Node.PROCESS_MODE_ALWAYS
	root.add_child(frame)
	var fault := open_scene()
	for _tick in WARM_UP_TICKS:
		await frame.reached
	for step in [find_player, find_map, find_actions]:
		fault = fault if fault else step.call()
	if fault:
		return finish(2, "cannot be played: " + fault)
	player.global_position += map * (START - feet()) - map.origin
	player.velocity = Vector2.ZERO
	var tick := 0
	for input in INPUTS + [[GRACE_TICKS, 0, [], []]]:
		send(input[1], input[2], input[3])
		for _tick in input[0]:
			await frame.reached
			tick += 1
			if not (is_instance_valid(collider) and collider.is_inside_tree()):
				return finish(1, "FAILED: the player left the scene at tick %d" % tick)
			if has_arrived():
				return finish(0, "arrived at tick %d" % tick)
	finish(1, "FAILED: the player ended at %s, and not in %s" % [feet(), DESTINATION])


func finish(code: int, message: String) -> void:
	print("reach: %s: %s" % [ROUTE, message])
	quit(code)


func open_scene() -> String:
	var path: String = options.get("scene", ProjectSettings.get_setting("application/run/main_scene"))
	if not ResourceLoader.exists(path) or change_scene_to_file(path) != OK:
		return 'there is no scene "%s"; give --scene=res://PATH' % path
	if Engine.physics_ticks_per_second != TICK_RATE:
		return "it is for %s physics ticks a second; set tick_rate in reach.toml" % TICK_RATE
	return ""


func find_player() -> String:
	var bodies := root.find_children("*", "CharacterBody2D", true, false)
	var named := bodies.filter(func(it): return it.is_in_group("player") or it.name.matchn("*player*"))
	var found := named if named else bodies
	if "player" in options:
		found = bodies.filter(func(it): return it == current_scene.get_node_or_null(options.player))
	if found.size() != 1:
		return "%d nodes could be the player; give --player=NODE" % found.size()
	player = found[0]
	for child in player.get_children():
		if (child is CollisionShape2D and child.shape) or child is CollisionPolygon2D:
			collider = collider if collider or child.disabled else child
	return "" if collider else "the player has no collision shape"


func find_map() -> String:
	var found := root.find_children("*", "Node2D", true, false).filter(is_colliding_tile_map)
	if "map" in options:
		found = [current_scene.get_node_or_null(options.map)]
		if not found[0] is Node2D:
			return 'there is no Node2D "%s"' % options.map
	if found:
		map = found[0].global_transform
	return ""


func is_colliding_tile_map(node: Node) -> bool:
	var tiles = node.get("tile_set")
	return tiles is TileSet and tiles.get_physics_layers_count() > 0


func find_actions() -> String:
	var keys := ["left", "right"]
	for input in INPUTS:
		keys += input[2]
	for key in keys:
		var usual := ["move_" + key, key, "ui_accept" if key == "jump" else "ui_" + key]
		var found := ([options[key]] if key in options else usual).filter(InputMap.has_action)
		if not found:
			return 'there is no input action for "%s"; give --%s=ACTION' % [key, key]
		actions[key] = found[0]
	return ""


func send(stick: float, pressed: Array, released: Array) -> void:
	for key in ["left", "right"]:
		var strength := stick if key == "right" else -stick
		if strength > 0:
			Input.action_press(actions[key], strength)
		elif Input.is_action_pressed(actions[key]):
			Input.action_release(actions[key])
	for key in pressed:
		if Input.is_action_pressed(actions[key]):
			Input.action_release(actions[key])
		Input.action_press(actions[key])
	for key in released:
		Input.action_release(actions[key])


func box() -> Rect2:
	var own: Rect2
	if collider is CollisionShape2D:
		own = collider.shape.get_rect()
	else:
		own = Rect2(collider.polygon[0], Vector2.ZERO)
		for corner in collider.polygon:
			own = own.expand(corner)
	return map.affine_inverse() * collider.global_transform * own


func feet() -> Vector2:
	return Vector2(box().get_center().x, box().end.y)


func has_arrived() -> bool:
	if IS_FOR_FEET:
		return DESTINATION.has_point(feet())
	# The safe margin keeps a body from quite touching a goal that lies on a wall or a floor.
	return box().grow(2 * player.safe_margin).intersects(DESTINATION, true)
