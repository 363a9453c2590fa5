extends Node3D
## Gives the client the keys and the mouse, and moves the camera to the player's eye.

const RADIANS_PER_PIXEL := 0.0025

var _life := -1

@onready var _client: FairshotClient = $Client
@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	_client.updated.connect(_on_updated)


func _process(_delta: float) -> void:
	if not _client.is_running():
		return
	_client.forward = _axis(KEY_S, KEY_W)
	_client.right = _axis(KEY_A, KEY_D)
	_client.jump = Input.is_physical_key_pressed(KEY_SPACE)
	_client.crouch = Input.is_physical_key_pressed(KEY_C)
	_client.sprint = Input.is_physical_key_pressed(KEY_SHIFT)
	_client.set_input("DashButton.down", Input.is_physical_key_pressed(KEY_E))


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var key := event as InputEventKey
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_client.aim -= motion.screen_relative * RADIANS_PER_PIXEL
		_client.aim.y = clampf(_client.aim.y, -PI / 2, PI / 2)
	elif event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif key and key.pressed and _client.is_running():
		match key.physical_keycode:
			KEY_ESCAPE:
				Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
			KEY_R:
				_client.reload()
			KEY_1:
				_client.switch_weapon("carbine")
			KEY_2:
				_client.switch_weapon("launcher")


func _on_updated() -> void:
	var me := _client.character()
	if not me:
		return
	var life: int = _client.world.get_field(me, "Character.life")
	_camera.position = _client.world.eye(me)
	if life != _life:
		_life = life
		_client.aim = Fairshot.aim_along(_camera.position * Vector3(-1, 0, -1))
	elif Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		_client.fire()
	if _client.world.held_weapon(me).get("loaded") == 0:
		_client.reload()
	_camera.rotation = Vector3(_client.aim.y, _client.aim.x, 0)


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
