extends "suite.gd"
## What a hook may do to the world.


## Does what it is told to on the server's next tick.
class Hand:
	extends FairshotHooks

	var act := Callable()
	var hidden := 0
	var thicknesses: Array[float] = []

	func _declare(rules: FairshotRules) -> void:
		rules.add_command("Act")
		rules.add_kind("drone", Base.PLACED, 1)
		rules.add_hitbox("drone", Zone.LIMB, Vector3.DOWN, Vector3.UP, 0.5)
		rules.add_kind("ball", Base.BODY)
		rules.add_model(SphereShape3D.new(), 10)

	func _server_command(world: FairshotWorld, _name: String) -> void:
		act.call(world)

	func _wall(world: FairshotWorld) -> void:
		thicknesses.append(world.argument("thickness"))

	func _interest(world: FairshotWorld, _player: int) -> void:
		if hidden:
			world.reveal(hidden, false)


var _hand := Hand.new()
var _rig: Rig
var _me: int


func test_entity_is_spawned_moved_hit_attached_hidden_and_removed() -> void:
	_start(Rig.yard())
	_act(func(world: FairshotWorld) -> void:
		world.teleport(world.spawn("drone"), Vector3(0, 2, -5), 0)
		same(world.spawn("drone"), 0))
	var seen := _rig.clients[0].world
	var drone := seen.entities("drone")[0]
	var contact := seen.cast(Vector3(0, 2, 0), Vector3.FORWARD * 9)
	same([contact.target, contact.zone, contact.distance], [drone, FairshotRules.Zone.LIMB, 4.5])

	_act(func(world: FairshotWorld) -> void:
		world.attach(drone, _me)
		world.respawn(_me, Vector3(6, 0, 0), 0))
	check(seen.transform(drone).origin.distance_to(Vector3(10, 2, -5)) < 0.01)
	_act(func(world: FairshotWorld) -> void: world.attach(drone, 0))
	_hand.hidden = drone
	_rig.play(0.5)
	check(not seen.exists(drone) and _rig.server.world.exists(drone))
	_hand.hidden = 0
	_act(func(world: FairshotWorld) -> void: world.despawn(drone))
	check(not _rig.server.world.exists(drone))


func test_impulse_gives_a_body_its_speed() -> void:
	_start(Rig.yard())
	_act(func(world: FairshotWorld) -> void:
		var at := Vector3(0, 50, 0)
		world.impulse(world.place("ball", 0, at, Quaternion()), Vector3(30, 0, 0), at))
	var ball := _rig.server.world.transform(_rig.server.world.entities("ball")[0]).origin
	check(absf(ball.x - 1.5) < 0.1 and ball.z == 0, str(ball))


func test_hook_arms_fires_and_sets_off_a_blast() -> void:
	_start(Rig.yard())
	_act(func(world: FairshotWorld) -> void:
		world.arm(_me, ["bow"])
		world.fire(_me, "rocket", Vector3(0, 5, 0), Vector2(PI / 2, 0))
		world.blast(_me, "grenade", world.eye(_me))
		check(world.is_certain(_me) and world.roll(_me) == world.roll(_me))
		check(world.roll(_me, 0) != world.roll(_me, 1)))
	var client := _rig.clients[0]
	var rocket := client.projectiles()[0]
	var velocity: Vector3 = rocket.velocity
	same(client.world.held_weapon(_me), {name = "bow", loaded = 20, reserve = 0})
	check(rocket.weapon == "rocket" and velocity.distance_to(Vector3.LEFT * 40) < 0.1, str(rocket))
	check(client.world.get_field(_me, "Vitals.health") < 60)


func test_closed_concave_shape_has_its_thickness_even_when_mirrored() -> void:
	for mirror: float in [1, -1]:
		var yard := (preload("yard.tscn") as PackedScene).instantiate()
		var wall: CollisionShape3D = yard.get_node("Wall")
		var box := BoxMesh.new()
		box.size = Vector3(12, 3, 2)
		wall.shape = box.create_trimesh_shape()
		wall.basis = Basis.from_scale(Vector3(mirror, 1, 1))
		_start(FairshotScene.to_level(yard))
		yard.free()
		_act(func(world: FairshotWorld) -> void: world.fire(_me, "rifle", Vector3(1, 1, 0), Vector2.ZERO))
	same(_hand.thicknesses.map(roundi), [2, 2])


func _start(level: FairshotLevel) -> void:
	_rig = Rig.new(self, Rig.game_with([_hand]), 1, level)
	_rig.play(1.5)
	_me = _rig.clients[0].character()


func _act(act: Callable) -> void:
	_hand.act = act
	_rig.server.send("Act")
	_rig.play(0.5)
