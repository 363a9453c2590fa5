extends "suite.gd"
## Real sockets on loopback, on the real clock.

const ARENA := "res://sample/arena.tscn"
const GAME := "res://sample/game.tres"

var _folder := DirAccess.create_temp("fairshot")
var _process_id := 0


func _exit_tree() -> void:
	if _process_id:
		OS.kill(_process_id)


func test_clients_fight_on_fairshot_serve_with_a_baked_scene_and_weapons() -> void:
	var address := _free_address()
	var flags := ["--map", _bake(ARENA, "arena.fslevel"), "--weapon", "carbine"]
	flags += ["--weapons", _bake(GAME, "weapons.toml"), "--open"]
	_process_id = OS.create_process(given("FAIRSHOT"), ["serve", "--bind", address, "--seconds", "60"] + flags)
	var game := FairshotGame.new()
	game.weapons = (load(GAME) as FairshotGame).weapons
	game.loadout = ["carbine"]
	var hunter := _add(FairshotClient.new(), game) as FairshotClient
	var prey := _add(FairshotClient.new(), game) as FairshotClient
	var stranger := _add(FairshotClient.new(), FairshotGame.new()) as FairshotClient
	var deaths: Array[int] = []
	var endings: Array[String] = []
	prey.killed.connect(func(character: int, by: int) -> void: deaths.assign([character, by]))
	stranger.ended.connect(func(why: String) -> void: endings.append(why))
	hunter.join_open(address, 1, "Hunter")
	await until(hunter.character)
	prey.join_open(address, 2, "Prey")
	stranger.join_open(address, 3, "Stranger")
	await until(func() -> bool: return prey.character() and hunter.world.exists(prey.character()))

	hunter.updated.connect(_hunt.bind(hunter, prey.character()))
	await until(func() -> bool: return deaths and endings)
	same(deaths, [prey.character(), hunter.player()])
	check("rules" in endings[0] and not stranger.is_running(), endings[0])


func test_server_node_seats_a_token_and_tells_of_its_end() -> void:
	var key_file := _folder.get_current_dir().path_join("key")
	var key := _run(given("FAIRSHOT"), ["token", "--new-key"])
	FileAccess.open(key_file, FileAccess.WRITE).store_string(key)
	var server := _add(FairshotServer.new(), FairshotGame.new()) as FairshotServer
	var client := _add(FairshotClient.new(), FairshotGame.new()) as FairshotClient
	var news: Array[String] = []
	server.player_seated.connect(func(player: int, user: String) -> void: news.append("%d %s" % [player, user]))
	server.user_left.connect(func(text: String) -> void: news.append(text.get_slice(":", 0) + " left"))
	client.seated.connect(func() -> void: news.append("seated"))
	client.ended.connect(func(_why: String) -> void: news.append("ended"))
	server.listen("127.0.0.1:0", key)
	var flags := ["token", "--key-file", key_file, "--server", server.address(), "--user", "7", "--name", "Zoë"]

	client.join(_run(given("FAIRSHOT"), flags))
	await until(client.character)
	client.stop()
	await until(func() -> bool: return news.size() == 3)
	client.join(_run(given("FAIRSHOT"), flags))
	await until(client.character)
	server.free()
	await until(func() -> bool: return not client.is_running())
	same(news.slice(0, 3), ["1 Zoë", "seated", "Zoë left"])
	same(news.slice(4), ["seated", "ended"])


func test_sample_serves_from_another_process_with_its_own_hooks() -> void:
	var address := _free_address()
	_process_id = OS.create_process(given("GODOT"), ["--headless", "--", "--serve", address])
	var client := _add(FairshotClient.new(), load(GAME)) as FairshotClient
	var confirmed: Array[String] = []
	client.event_confirmed.connect(func(event: FairshotEvent) -> void: confirmed.append(event.name))
	client.join_open(address, 1, "Guest")
	await until(client.character)
	client.set_input("DashButton.down", true)
	await until(func() -> bool: return "Dashed" in confirmed)


func test_baked_scene_is_the_level_that_the_scene_builds() -> void:
	var scene := (load(ARENA) as PackedScene).instantiate()
	add_child(scene)
	var level := FairshotLevel.load(_bake(ARENA, "arena.fslevel"))
	same(level.fingerprint(), FairshotScene.to_level(scene).fingerprint())
	var markers := scene.get_node("Spawns").get_children()
	same(level.spawns().size(), markers.size())
	for index in markers.size():
		var marker: Marker3D = markers[index]
		var spawn := level.spawns()[index]
		check((spawn * Vector3.FORWARD).distance_to(marker.transform * Vector3.FORWARD) < 0.01)


# Runs at the prey, jumping what is in the way, and fires when the line is clear.
func _hunt(hunter: FairshotClient, prey: int) -> void:
	var eye := hunter.world.eye(hunter.character())
	var line := hunter.world.eye(prey) - eye
	var is_clear: bool = hunter.world.cast(eye, line, 0, hunter.character()).get("target") == prey
	hunter.aim = Fairshot.aim_along(line)
	hunter.right = 0 if is_clear else 1
	hunter.sprint = true
	hunter.jump = not is_clear and not hunter.jump
	if is_clear:
		hunter.fire()


func _add(peer: FairshotPeer, game: FairshotGame) -> FairshotPeer:
	peer.game = game
	peer.level_scene = (load(ARENA) as PackedScene).instantiate()
	peer.add_child(peer.level_scene)
	add_child(peer)
	return peer


func _bake(source: String, file: String) -> String:
	var path := _folder.get_current_dir().path_join(file)
	_run(given("GODOT"), ["--headless", "-s", "addons/fairshot/bake.gd", "--", source, path])
	return path


func _run(program: String, arguments: Array) -> String:
	var output := []
	same(OS.execute(program, arguments, output), 0)
	return str(output[0]).strip_edges()


func _free_address() -> String:
	var socket := PacketPeerUDP.new()
	socket.bind(0, "127.0.0.1")
	return "127.0.0.1:%d" % socket.get_local_port()
