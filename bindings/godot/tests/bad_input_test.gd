extends "suite.gd"
## Each bad call must be refused, and the match must then go on exactly as if it had not been made.

const INVALID := ERR_INVALID_PARAMETER
const NOT_FINITE: Array[float] = [NAN, INF, -INF]


## Lends its world to a test in one tick, and in each motor call of that tick.
class Probe:
	extends FairshotHooks

	const TICK := 100

	var in_tick := func(_world: FairshotWorld, _me: int) -> void: pass
	var in_motor := func(_world: FairshotWorld, _me: int) -> void: pass

	func _declare(rules: FairshotRules) -> void:
		rules.add_kind("crate", Base.BODY)
		rules.add_model(BoxShape3D.new(), 20)
		rules.add_field("character", "Kit.fuse", Type.TIMER)
		rules.add_input("Lean.amount", Type.FLOAT, {min = -1, max = 1})
		rules.add_command("Buy")
		rules.add_message_field("Buy.price", Type.FLOAT)
		rules.add_event("Sold")
		rules.add_message_field("Sold.price", Type.FLOAT)

	func _before_movement(world: FairshotWorld) -> void:
		if world.is_server() and world.tick() == TICK:
			var me := world.entities("character")[0]
			world.set_field(me, "Character.motor", 1)
			in_tick.call(world, me)

	func _motor(world: FairshotWorld, me: int) -> void:
		if world.is_server():
			in_motor.call(world, me)
		world.release_motor()


func test_number_that_is_not_finite_is_refused_by_the_nodes() -> void:
	_changes_nothing(func(rig: Rig, _probe: Probe) -> void:
		var client := rig.clients[0]
		for bad in NOT_FINITE:
			refused(rig.server.update(bad), INVALID, "the time is")
			refused(rig.server.handle_packet(1, [0], bad), INVALID, "the time is")
			refused(rig.server.send("Buy", {price = bad}), INVALID, "Buy.price cannot hold")
			refused(client.update(bad), INVALID, "the time is")
			refused(client.handle_packet([0], bad), INVALID, "the time is")
			refused(client.poll_packet(bad), PackedByteArray(), "the time is")
			refused(client.set_input("Lean.amount", bad), INVALID, "Lean.amount cannot hold")
			refused(client.send("Buy", {price = bad}), 0, "Buy.price cannot hold")
			refused(client.world.cast(Vector3(bad, 0, 0), Vector3.UP), {}, "from is")
			refused(client.world.cast(Vector3.UP, Vector3.UP, bad), {}, "radius is")
			refused(client.level.cast_ray(Vector3.UP, Vector3(bad, 0, 0)), {}, "to is")
			for control: String in ["forward", "right", "aim:x", "aim:y"]:
				var kept: float = client.get_indexed(control)
				client.set_indexed(control, bad)
				refused(client.update(rig.now() + 1), INVALID, "must be finite")
				if control.begins_with("aim"):
					refused(client.fire(), 0, "aim is")
					refused(client.send_aimed("Buy"), 0, "aim is")
				client.set_indexed(control, kept))


func test_number_that_is_not_finite_is_refused_in_a_hook() -> void:
	_changes_nothing(func(_rig: Rig, probe: Probe) -> void:
		probe.in_tick = _use_bad_numbers
		probe.in_motor = func(world: FairshotWorld, _me: int) -> void:
			refused(world.move_and_slide(Vector3(NAN, 0, 0)), Vector3.ZERO, "velocity is"))


func _use_bad_numbers(world: FairshotWorld, me: int) -> void:
	for bad in NOT_FINITE:
		var far := Vector3(0, bad, 0)
		refused(world.set_field(me, "Vitals.health", bad), INVALID, "cannot hold")
		refused(world.set_field(me, "Transform.position", far), INVALID, "cannot hold")
		refused(world.set_field(me, "Controls.aim", Vector2(bad, 0)), INVALID, "cannot hold")
		refused(world.start_timer(me, "Kit.fuse", bad), INVALID, "seconds is")
		refused(world.emit(me, "Sold", {price = bad}), INVALID, "cannot hold")
		refused(world.teleport(me, far, 0), INVALID, "to is")
		refused(world.respawn(me, Vector3.ZERO, bad), INVALID, "yaw is")
		refused(world.place("crate", 0, far, Quaternion()), 0, "at is")
		refused(world.place("crate", 0, Vector3.UP, Quaternion(bad, 0, 0, 1)), 0, "rotation is")
		refused(world.fire(me, "rocket", Vector3.UP, Vector2(0, bad)), INVALID, "aim is")
		refused(world.blast(me, "rocket", far), INVALID, "centre is")
		refused(world.damage(me, bad), INVALID, "amount is")
		refused(world.impulse(me, far, Vector3.ZERO), INVALID, "impulse is")


func test_number_that_is_not_finite_is_refused_by_the_rules_and_the_maths() -> void:
	var rules := Rig.game_with([Probe.new()]).to_rules()
	var before: String = rules.fingerprint()
	for bad in NOT_FINITE:
		refused(rules._core.set_setting("profile.gravity", bad), INVALID, "must be finite")
		refused(rules.add_input("A.b", FairshotRules.Type.FLOAT, {min = 0, max = bad}), INVALID, "the range is")
		refused(rules.add_input("A.b", FairshotRules.Type.FLOAT, {step = bad}), INVALID, "the step is")
		refused(rules.add_model(BoxShape3D.new(), bad), -1, "mass is")
		refused(rules.add_hitbox("crate", FairshotRules.Zone.HEAD, Vector3.UP, Vector3.UP, bad), INVALID, "radius is")
		refused(Fairshot.sin(bad), 0, "not finite")
		refused(Fairshot.atan2(1, bad), 0, "not finite")
		refused(Fairshot.direction(Vector2(bad, 0)), Vector3.ZERO, "aim is")
		refused(Fairshot.aim_along(Vector3(bad, 0, 0)), Vector2.ZERO, "direction is")
	same(rules.fingerprint(), before)


func test_null_is_refused_wherever_an_object_is_wanted() -> void:
	var server := FairshotServer.new()
	add_child(server)
	refused(server.start(), INVALID, "has no game")
	server.game = FairshotGame.new()
	refused(server.start(), INVALID, "has no level")
	server.level_scene = Node3D.new()
	server.level_scene.free()
	refused(server.start(), INVALID, "has no level")
	server.level_file = "res://nowhere.fslevel"
	refused(server.start(), INVALID, "no such file")
	server.level = Rig.yard()
	server.game.hooks = [null]
	refused(server.start(), INVALID, "hooks is null")
	server.game.hooks = []
	server.game.weapons = [FairshotWeapon.new(), null]
	server.game.weapons[0].name = "gun"
	refused(server.start(), INVALID, "weapons is null")
	check(not server.is_running())
	refused(FairshotRules.new().add_model(null, 1), -1, "the shape is null")
	refused(FairshotRulesCore.new().add_hooks(null, []), ERR_DOES_NOT_EXIST, "the script is null")
	refused(FairshotClientCore.new().start(null, server.level), ERR_DOES_NOT_EXIST, "is null")
	server.game.weapons = []
	same(server.start(), OK)


func test_entity_name_or_value_that_does_not_exist_is_refused() -> void:
	_changes_nothing(func(rig: Rig, probe: Probe) -> void:
		refused(rig.server.leave(2), ERR_DOES_NOT_EXIST, "has no seat")
		refused(rig.server.handle_packet(1, [], rig.now()), ERR_CONNECTION_ERROR, "malformed")
		refused(rig.clients[0].switch_weapon("spoon"), false, "no weapon")
		refused(rig.clients[0].send("Sell"), 0, "no command")
		probe.in_tick = func(world: FairshotWorld, me: int) -> void:
			refused(world.despawn(0), ERR_DOES_NOT_EXIST, "no entity 0")
			refused(world.despawn(me + 1), ERR_DOES_NOT_EXIST, "no entity")
			refused(world.despawn(me + (1 << 32)), INVALID, "an entity cannot be")
			refused(world.get_field(-1, "Vitals.health"), null, "an entity cannot be -1")
			refused(world.get_field(me, "Vitals.helth"), null, "Vitals.health")
			refused(world.set_field(me, "Vitals.health", null), INVALID, "not NIL")
			refused(world.set_field(me, "Vitals.health", true), INVALID, "cannot hold"))


func test_world_kept_past_its_hook_or_its_match_is_refused() -> void:
	_changes_nothing(func(rig: Rig, probe: Probe) -> void:
		probe.in_tick = func(world: FairshotWorld, me: int) -> void:
			await rig.server.updated
			refused(world.set_field(me, "Vitals.health", 1), ERR_DOES_NOT_EXIST, "hook is not the one")
			refused(world.tick(), 0, "hook is not the one"))
	var rig := Rig.new(self, FairshotGame.new())
	var worlds: Array[FairshotWorld] = [rig.server.world, rig.clients[0].world]
	rig.server.stop()
	rig.server.start()
	rig.clients[0].free()
	for world in worlds:
		refused(world.entities("player"), PackedInt64Array(), "its match is not running")


func test_call_before_the_start_or_after_the_stop_is_refused() -> void:
	var rig := Rig.new(self, FairshotGame.new())
	rig.server.stop()
	rig.clients[0].stop()
	var fresh: Array[FairshotPeer] = [FairshotServer.new(), FairshotClient.new()]
	fresh.map(add_child)
	for server: FairshotServer in [rig.server, fresh[0]]:
		refused(server.update(), ERR_UNAVAILABLE, "not been started")
		refused(server.join(), 0, "not been started")
		refused(server.stop(), ERR_UNAVAILABLE, "not been started")
		refused(server.world.tick(), 0, "not running")
	for client: FairshotClient in [rig.clients[0], fresh[1]]:
		refused(client.update(), ERR_UNAVAILABLE, "not been started")
		refused(client.fire(), 0, "not been started")
		refused(client.set_input("A.b", 1), ERR_UNAVAILABLE, "not been started")
		refused(client.world.tick(), 0, "not running")


func test_call_out_of_order_in_a_running_match_is_refused() -> void:
	_changes_nothing(func(rig: Rig, probe: Probe) -> void:
		var client := rig.clients[0]
		refused(rig.server.start(), ERR_UNAVAILABLE, "running already")
		refused(client.start(), ERR_UNAVAILABLE, "running already")
		refused(rig.server.verify(), ERR_UNAVAILABLE, "before the first tick")
		refused(rig.server.update(0), ERR_UNAVAILABLE, "went back")
		refused(client.update(0), ERR_UNAVAILABLE, "went back")
		refused(rig.server.world.despawn(client.character()), ERR_UNAVAILABLE, "only the world that")
		probe.in_tick = func(world: FairshotWorld, _me: int) -> void:
			refused(world.release_motor(), ERR_UNAVAILABLE, "this hook cannot")
			refused(rig.server.update(100), ERR_UNAVAILABLE, "and not its node")
			refused(rig.server.stop(), ERR_UNAVAILABLE, "and not its node")
			refused(rig.server.world.tick(), 0, "and not its node")
		probe.in_motor = func(world: FairshotWorld, me: int) -> void:
			refused(world.despawn(me), ERR_UNAVAILABLE, "this hook cannot"))


func test_handler_may_stop_the_node_whose_signal_it_hears() -> void:
	var rig := Rig.new(self, FairshotGame.new())
	var client := rig.clients[0]
	rig.play(2)
	client.event_happened.connect(client.stop.unbind(1))
	client.fire()
	same(client.update(rig.now() + 0.05), OK)
	check(not client.is_running())


# `meddle` makes its calls in the middle of a match, or has the probe make them.
func _changes_nothing(meddle: Callable) -> void:
	var hashes: Array[String] = []
	var checks_before := checks
	for is_meddled: bool in [false, true]:
		var probe := Probe.new()
		var rig := Rig.new(self, Rig.game_with([probe]))
		rig.clients[0].forward = 1
		rig.play(1.25)
		if is_meddled:
			meddle.call(rig, probe)
		rig.play(1)
		hashes.append(rig.server.world.state_hash() + rig.clients[0].world.state_hash())
	check(checks > checks_before, "no bad call was made")
	same(hashes[1], hashes[0])
