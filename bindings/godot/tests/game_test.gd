extends "suite.gd"
## Fields, hooks, weapons and signals, as a game uses them.

const SAMPLES := {
	"bool": true,
	"int": -7,
	"float": 2.5,
	"vector": Vector3(1, -2, 3),
	"position": Vector3(1000.25, 0, -3),
	"rotation": Quaternion(0, 1, 0, 0),
	"angle": 0.0,
	"aim": Vector2.ZERO,
	"entity": FairshotPeer.MATCH,
	"player": 1,
}


class Store:
	extends FairshotHooks

	func _declare(rules: FairshotRules) -> void:
		rules.add_command("Put")
		rules.add_field("match", "Store.secret", Type.INT, Audience.SERVER, {min = 0, max = 9})
		for type: String in SAMPLES:
			rules.add_field("match", "Store." + type, Type[type.to_upper()])
			rules.add_message_field("Put." + type, Type[type.to_upper()])

	func _command(world: FairshotWorld, _player: int, _name: String) -> void:
		world.set_field(FairshotPeer.MATCH, "Store.secret", 9)
		for type: String in SAMPLES:
			world.set_field(FairshotPeer.MATCH, "Store." + type, world.argument(type))


## Notes each hook that runs, with its argument. It halves hits, and returns a tenth of them.
class Diary:
	extends FairshotHooks

	var heard := {}

	func _declare(rules: FairshotRules) -> void:
		rules.add_command("Wave")

	func _started(_world: FairshotWorld) -> void:
		heard.started = true

	func _joined(_world: FairshotWorld, player: int) -> void:
		heard.joined = player

	func _left(_world: FairshotWorld, player: int) -> void:
		heard.left = player

	func _server_command(_world: FairshotWorld, name: String) -> void:
		heard.server_command = name

	func _command(world: FairshotWorld, player: int, name: String) -> void:
		var me: int = world.get_field(player, "Player.viewpoint")
		var line := Fairshot.direction(world.argument("aim")) * 20
		heard.command = [player, name, world.cast_as_seen(world.argument("eye"), line, 0, me).zone]

	func _after_movement(_world: FairshotWorld) -> void:
		heard.after_movement = true

	func _end_tick(_world: FairshotWorld) -> void:
		heard.end_tick = true

	func _hit(world: FairshotWorld, target: int) -> void:
		heard.hit = world.owner_of(target)
		world.set_argument("damage", world.argument("damage") / 2)

	func _wall(world: FairshotWorld) -> void:
		heard.wall = roundi(world.argument("thickness"))

	func _before_damage(world: FairshotWorld, _target: int) -> void:
		world.set_argument("amount", world.argument("amount") + 1)

	func _damaged(world: FairshotWorld, target: int) -> void:
		if world.argument("attacker"):
			world.damage(world.argument("attacker"), 2)
			# The world still stands for this hook, after those that ran inside it.
			heard.damaged = [world.owner_of(target), world.argument("amount")]

	func _interest(_world: FairshotWorld, _player: int) -> void:
		heard.interest = true


func test_field_of_each_type_reaches_another_client_unless_it_is_secret() -> void:
	var rig := Rig.new(self, Rig.game_with([Store.new()]), 2)
	rig.play(1.5)
	check(rig.clients[0].send("Put", SAMPLES) > 0)
	rig.play(1)
	var fields := rig.clients[1].world.get_fields(FairshotPeer.MATCH)
	for type: String in SAMPLES:
		same(fields["Store." + type], SAMPLES[type])
	same(fields["Store.secret"], 0)
	same(rig.server.world.get_field(FairshotPeer.MATCH, "Store.secret"), 9)


func test_each_hook_runs_with_its_arguments() -> void:
	var diary := Diary.new()
	var rig := _duel(Rig.game_with([diary]))
	var shooter := rig.clients[0]
	shooter.fire()
	shooter.send_aimed("Wave")
	rig.server.send("Wave")
	rig.play(0.5)
	shooter.aim = Vector2.ZERO
	rig.play(0.5)
	shooter.fire()
	rig.play(0.5)
	var health := func(client: FairshotClient) -> float:
		return rig.server.world.get_field(client.character(), "Vitals.health")
	same(rig.clients.map(health), [97.0, 85.0])
	rig.server.leave(2)
	rig.server.update(rig.now() + 0.05)
	var wanted := {
		started = true,
		joined = 2,
		left = 2,
		server_command = "Wave",
		command = [1, "Wave", FairshotRules.Zone.HEAD],
		after_movement = true,
		end_tick = true,
		hit = 2,
		wall = 1,
		damaged = [2, 15.0],
		interest = true,
	}
	same(diary.heard, wanted)


func test_shot_of_a_weapon_resource_is_signalled_once_on_every_side() -> void:
	var game := Rig.game_with([])
	game.weapons = [FairshotWeapon.new()]
	game.weapons[0].name = 'the "last" wörd'
	game.weapons[0].damage = 50
	var rig := _duel(game)
	var shooter := rig.clients[0].character()
	var victim := rig.clients[1].character()
	var sightings := []
	rig.clients[0].hit_sighted.connect(func(...heard: Array) -> void: sightings.append(heard.slice(0, 2)))
	var logs: Array[Array] = [[], [], []]
	for side in 3:
		var peer: FairshotPeer = [rig.server, rig.clients[0], rig.clients[1]][side]
		peer.fired.connect(func(...heard: Array) -> void: logs[side].append(heard))
		peer.impacted.connect(func(...heard: Array) -> void: logs[side].append(heard[4]))
		peer.killed.connect(func(...heard: Array) -> void: logs[side].append(heard))
	rig.clients[0].fire()
	rig.play(1)
	same(sightings, [[victim, FairshotRules.Zone.HEAD]])
	for heard in logs:
		same(heard.size(), 3)
		check([shooter, game.weapons[0].name] in heard and victim in heard and [victim, 1] in heard, str(heard))


func test_weapon_resources_equal_the_table_that_spells_them_out() -> void:
	var game := FairshotGame.new()
	game.deathmatch = false
	game.weapons = [_weapon({name = "plain"}, {}), _weapon({name = "thrown"}, {speed = 100})]
	game.weapons.append(_weapon(
		{name = "all", damage = 1, rate = 2, magazine = 3, reserve = 4, reload_time = 5, spread = 7,
		switch_time = 6, pellets = 8, reach = 9, impulse = 10, falloff_start = 11, falloff_end = 12,
		falloff_share = 0.1, blast_radius = 13, blast_damage = 14, blast_knockback = 15,
		blast_self_damage = 0.2},
		{speed = 160, radius = 0.3, gravity = 0.4, lifetime = 17, fused = true, zero_range = 18,
		instant_range = 19, drag_model = FairshotProjectile.Drag.BODY, drag_mass = 20,
		drag_area = 0.00005, drag_coefficient = 0.6, bounce_enabled = true, bounce_restitution = 0.7,
		bounce_friction = 0.8, draw_time = 0.9, draw_share = 0.11, hit_mode = "realtime",
		catch_up_cap = 0.12, catch_up_against = "present", predicted = false}))
	game.weapons.append(_weapon({name = "g1"}, {drag_model = FairshotProjectile.Drag.G1}))
	game.weapons.append(_weapon({name = "g7"}, {drag_model = FairshotProjectile.Drag.G7}))
	var rules := FairshotRules.new()
	rules._core.set_weapons(FileAccess.get_file_as_string("res://tests/weapons.toml"))
	same(game.to_rules().fingerprint(), rules.fingerprint())


func test_impossible_weapon_or_declaration_is_refused_by_name() -> void:
	var game := FairshotGame.new()
	for damage: float in [-1, NAN, INF]:
		game.weapons = [_weapon({name = "mortar", damage = damage}, {})]
		refused(game.to_rules(), null, '"mortar" has damage')
	var rules := FairshotRules.new()
	refused(rules.add_field("tank", "A.b", FairshotRules.Type.INT), ERR_DOES_NOT_EXIST, 'no kind "tank"')
	refused(rules.add_input("A.b", FairshotRules.Type.INT, {low = 1}), ERR_INVALID_PARAMETER, 'no option "low"')
	refused(rules.add_input("A.b", FairshotRules.Type.INT, {min = 1}), ERR_INVALID_PARAMETER, "both min and max")
	refused(rules.add_model(CylinderShape3D.new(), 1), -1, "not a CylinderShape3D")


# The first player aims at the second's eye.
func _duel(game: FairshotGame) -> Rig:
	var rig := Rig.new(self, game, 2)
	rig.clients[0].aim = Fairshot.aim_along(Vector3.RIGHT)
	rig.play(2)
	return rig


func _weapon(own: Dictionary, of_projectile: Dictionary) -> FairshotWeapon:
	var weapon := FairshotWeapon.new()
	weapon.projectile = FairshotProjectile.new() if of_projectile else null
	for key: String in own:
		weapon.set(key, own[key])
	for key: String in of_projectile:
		weapon.projectile.set(key, of_projectile[key])
	return weapon
