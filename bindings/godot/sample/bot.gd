extends FairshotClient
## A client that closes on the nearest player, circles them, and fires when it has a clear line.

const TURN_RADIANS_PER_SECOND := 3.0
const FIGHTING_METRES := 9.0

var _until_whim := 0.0
var _aim_error := Vector2.ZERO


func _ready() -> void:
	updated.connect(_play)


func _play() -> void:
	var me := character()
	if not me:
		return
	var delta := get_process_delta_time()
	_until_whim -= delta
	if _until_whim < 0:
		_follow_a_whim()
	var eye := world.eye(me)
	var line := _line_to_nearest(me, eye)
	var wanted := Fairshot.aim_along(line) + _aim_error
	aim = Vector2(rotate_toward(aim.x, wanted.x, TURN_RADIANS_PER_SECOND * delta), wanted.y)
	var is_in_sight: bool = world.cast(eye, line, 0, me).get("target", 0) != 0
	forward = 0.0 if is_in_sight and line.length() < FIGHTING_METRES else 1.0
	if world.held_weapon(me).get("loaded") == 0:
		reload()
	elif is_in_sight and absf(angle_difference(aim.x, wanted.x)) < 0.1:
		fire()


func _follow_a_whim() -> void:
	_until_whim = randf_range(0.4, 1.2)
	_aim_error = Vector2(randfn(0, 0.07), randfn(-0.03, 0.03))
	right = randi_range(-1, 1)
	jump = randf() < 0.2
	set_input("DashButton.down", randf() < 0.1)
	if randf() < 0.1:
		switch_weapon("launcher" if randf() < 0.4 else "carbine")


func _line_to_nearest(me: int, eye: Vector3) -> Vector3:
	var nearest := Vector3.FORWARD * 1000
	for other in world.entities("character"):
		var line := world.eye(other) - eye
		if other != me and world.get_field(other, "Character.alive") and line.length() < nearest.length():
			nearest = line
	return nearest
