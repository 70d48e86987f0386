# A platformer character as the tutorials write one: a height, a time up and a time down.
extends KinematicBody2D

export var speed = 180.0
export var jump_height = 96.0
export var time_to_peak = 0.38
export var time_to_descent = 0.26
export var release_cut = 0.5
export var coyote_time = 0.0
export var max_fall_speed = INF
export var max_slope = 45.0

onready var jump_velocity = -2.0 * jump_height / time_to_peak
onready var jump_gravity = 2.0 * jump_height / (time_to_peak * time_to_peak)
onready var fall_gravity = 2.0 * jump_height / (time_to_descent * time_to_descent)

var pad  # stands in for the Input singleton, so that many players can run at once
var velocity = Vector2.ZERO
var air_time = INF


func _physics_process(delta):
	velocity.y += (jump_gravity if velocity.y < 0.0 else fall_gravity) * delta
	velocity.y = min(velocity.y, max_fall_speed)
	velocity.x = pad.get_axis() * speed

	air_time = 0.0 if is_on_floor() else air_time + delta
	if pad.is_action_just_pressed("jump") and air_time < coyote_time + delta / 2.0:
		velocity.y = jump_velocity
		air_time = INF
	if pad.is_action_just_released("jump") and velocity.y < 0.0:
		velocity.y *= release_cut

	# Without a snap, the player would hop down every slope.
	var snap = Vector2.DOWN * 4.0 if air_time == 0.0 else Vector2.ZERO
	velocity = move_and_slide_with_snap(velocity, snap, Vector2.UP, true, 4, deg2rad(max_slope))
