# A platformer character as the tutorials write one: a height, a time up and a time down.
extends CharacterBody2D

@export var move_speed := 180.0
@export var jump_height := 96.0
@export var jump_time_to_peak := 0.38
@export var jump_time_to_descent := 0.26
@export var release_cut := 0.5

@onready var jump_velocity := -2.0 * jump_height / jump_time_to_peak
@onready var jump_gravity := 2.0 * jump_height / (jump_time_to_peak * jump_time_to_peak)
@onready var fall_gravity := 2.0 * jump_height / (jump_time_to_descent * jump_time_to_descent)


func _physics_process(delta: float) -> void:
	velocity.y += (jump_gravity if velocity.y < 0.0 else fall_gravity) * delta
	velocity.x = Input.get_axis("move_left", "move_right") * move_speed
	if Input.is_action_just_pressed("jump") and is_on_floor():
		velocity.y = jump_velocity
	if Input.is_action_just_released("jump") and velocity.y < 0.0:
		velocity.y *= release_cut
	move_and_slide()
