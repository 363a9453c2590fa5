extends "suite.gd"
## Plays the sample through its keys and mouse, and saves a picture to [code]SCREENSHOT[/code].

var _sample := (preload("res://sample/main.tscn") as PackedScene).instantiate()
var _client: FairshotClient = _sample.get_node("Player/Client")


func test_sample_walks_dashes_and_hits_a_bot_on_its_keys() -> void:
	var heard: Array[String] = []
	_client.event_confirmed.connect(func(event: FairshotEvent) -> void:
		if event.source == _client.character():
			heard.append(event.name))
	_client.ended.connect(func(why: String) -> void: check(false, why))
	# In software a frame can take a second, so only the last is drawn.
	RenderingServer.render_loop_enabled = false
	add_child(_sample)
	await until(func() -> bool: return _client.is_running() and _client.character())
	var start := _client.world.eye(_client.character())
	_press(KEY_W, true)
	await until(func() -> bool: return _client.world.eye(_client.character()).distance_to(start) > 1)
	_press(KEY_W, false)
	_press(KEY_E, true)
	await until(func() -> bool: return "Dashed" in heard)
	_press(KEY_E, false)

	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	Input.parse_input_event(click)
	var hits: Array[int] = []
	_client.hit_sighted.connect(hits.append.unbind(2))
	await until(func() -> bool: return _face_a_bot() and not hits.is_empty())
	await get_tree().process_frame
	RenderingServer.force_draw()
	same(get_viewport().get_texture().get_image().save_png(given("SCREENSHOT")), OK)


func _press(code: Key, is_down: bool) -> void:
	var key := InputEventKey.new()
	key.physical_keycode = code
	key.pressed = is_down
	Input.parse_input_event(key)


func _face_a_bot() -> bool:
	var me := _client.character()
	var eye := _client.world.eye(me)
	for other in _client.world.entities("character"):
		var line := _client.world.eye(other) + Vector3.DOWN * 0.3 - eye
		if line.length() < 12 and _client.world.cast(eye, line, 0, me).get("target") == other:
			_client.aim = Fairshot.aim_along(line)
			return true
	return false
