extends "suite.gd"
## The match of bindings/script/examples/scripted_match, line for line.


class Rule:
	extends FairshotHooks

	var _model: int

	func _declare(rules: FairshotRules) -> void:
		rules.add_kind("crate", Base.BODY)
		_model = rules.add_model(BoxShape3D.new(), 20)
		rules.add_field("character", "Dash.rush", Type.TIMER)
		rules.add_field("character", "Dash.cooldown", Type.TIMER)
		rules.add_input("DashButton.down", Type.BOOL)
		rules.add_event("Dashed")
		rules.add_message_field("Dashed.speed", Type.FLOAT)

	func _started(world: FairshotWorld) -> void:
		world.place("crate", _model, Vector3(-4, 0.5, -6), Quaternion.IDENTITY)

	func _before_movement(world: FairshotWorld) -> void:
		for id in world.entities("character"):
			var is_down: bool = world.input(world.owner_of(id), "DashButton.down") == true
			if is_down and world.time_left(id, "Dash.cooldown") == 0:
				world.start_timer(id, "Dash.rush", 0.25)
				world.start_timer(id, "Dash.cooldown", 2)
				world.set_field(id, "Character.motor", 1)
				world.emit(id, "Dashed", {speed = 24})

	func _motor(world: FairshotWorld, id: int) -> void:
		var aim: Vector2 = world.argument("aim")
		var way := Fairshot.direction(Vector2(aim.x, 0))
		if world.time_left(id, "Dash.rush") > 0:
			world.move_and_slide(way * 24)
		else:
			world.move_and_slide(way * 6)
			world.release_motor()


func test_scripted_match_ends_with_the_hash_that_rust_gives() -> void:
	same(_play(0.5), given("FAIRSHOT_HASH"))


func test_scripted_match_with_a_wider_turn_ends_with_another_hash() -> void:
	check(_play(0.501) != given("FAIRSHOT_HASH"))


func _play(turn: float) -> String:
	var rig := Rig.new(self, Rig.game_with([Rule.new()]), 2)
	var runner := rig.clients[0]
	rig.clients[1].updated.connect(_shoot.bind(rig))
	rig.play(8, func() -> void:
		runner.forward = 1
		runner.aim.x = turn * floorf(rig.now())
		runner.set_input("DashButton.down", rig.now() >= 1)
		rig.clients[1].aim = Vector2.ZERO)
	return rig.server.world.state_hash()


func _shoot(rig: Rig) -> void:
	var shooter := rig.clients[1]
	var characters := shooter.world.entities("character")
	if fmod(rig.now(), 0.5) == 0 and characters.size() == 2:
		var eye := func(player: int) -> Vector3:
			return shooter.world.eye(shooter.world.get_field(player, "Player.viewpoint"))
		shooter.aim = Fairshot.aim_along(eye.call(1) - eye.call(2))
		shooter.fire()
