# A CharacterBody2D that runs and jumps. It is handed its keys, so that many ticks fit in a frame.
extends CharacterBody2D

const DELTA := 1.0 / 60.0

var numbers: Dictionary
var grace := 0.0
var air_jumps := 0
var can_cut := false


func _init(player: Dictionary) -> void:
	numbers = player
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = Vector2(player.width, player.height)
	collider.position.y = -player.height / 2.0
	add_child(collider)
	safe_margin = player.safe_margin
	floor_snap_length = player.floor_snap_length
	floor_constant_speed = player.floor_constant_speed
	floor_max_angle = deg_to_rad(player.max_slope)


func tick(move: float, pressed: bool, released: bool) -> void:
	if is_on_floor():
		grace = numbers.coyote_ticks + 1
		air_jumps = 0
	if numbers.gravity_first:
		fall()
	if pressed and (grace > 0 or air_jumps + 1 < numbers.jump_speeds.size()):
		air_jumps += 0 if grace > 0 else 1
		velocity.y = -numbers.jump_speeds[air_jumps]
		grace = 0
		can_cut = true
	grace -= 1
	if released and can_cut and velocity.y < 0:
		velocity.y *= numbers.release_cut
		can_cut = false
	var rates: Array = numbers.steering[0 if is_on_floor() and velocity.y >= 0 else 1]
	var rate: float = rates[2] if move == 0 else rates[3] if move * velocity.x < 0 else rates[1]
	velocity.x = move_toward(velocity.x, move * rates[0], rate)
	if not numbers.gravity_first:
		fall()
	move_and_slide()


func fall() -> void:
	if numbers.gravity_on_floor or not is_on_floor() or velocity.y < 0:
		var gravity: float = numbers.rise_gravity if velocity.y < 0 else numbers.fall_gravity
		velocity.y = minf(velocity.y + gravity * DELTA, numbers.max_fall_speed)
