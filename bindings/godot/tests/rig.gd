extends Node
## A server and its clients on virtual time, with 203 ms between them and back.

const FRAME_RATE := 128
const DELAY_FRAMES := 13

var server := FairshotServer.new()
var clients: Array[FairshotClient] = []
var frame := 0
## The first error that the server's updates have returned.
var server_error := OK
## Microseconds that each client took over the last frame.
var frame_costs := PackedInt64Array()

# Each packet in flight is the frame that it arrives on, its player and its bytes.
var _up: Array[Array] = []
var _down: Array[Array] = []


func _init(parent: Node, game: FairshotGame, players := 1, level := yard()) -> void:
	parent.add_child(self)
	_add(server, game, level)
	server.start()
	for seat in players:
		server.join()
		clients.append(FairshotClient.new())
		_add(clients[seat], game, level)
		clients[seat].start()
	frame_costs.resize(players)


static func game_with(hooks: Array[FairshotHooks]) -> FairshotGame:
	var game := FairshotGame.new()
	game.settings["deathmatch.home_spawns"] = true
	game.hooks = hooks
	return game


## The level of the scripted match.
static func yard() -> FairshotLevel:
	var scene: Node = (preload("yard.tscn") as PackedScene).instantiate()
	var level := FairshotScene.to_level(scene)
	scene.free()
	return level


func now() -> float:
	return frame / float(FRAME_RATE)


## [param before_frame] may set the clients' controls.
func play(seconds: float, before_frame := Callable()) -> void:
	for count in roundi(seconds * FRAME_RATE):
		if before_frame:
			before_frame.call()
		_run_server()
		_run_clients()
		frame += 1


func _add(peer: FairshotPeer, game: FairshotGame, level: FairshotLevel) -> void:
	peer.game = game
	peer.level = level
	peer.auto_update = false
	add_child(peer)


func _run_server() -> void:
	while _up and _up[0][0] == frame:
		var packet: Array = _up.pop_front()
		server.handle_packet(packet[1], packet[2], now())
	var error := server.update(now())
	server_error = server_error if server_error else error
	var sent := server.poll_packet()
	while sent:
		_down.append([frame + DELAY_FRAMES, sent.player, sent.bytes])
		sent = server.poll_packet()


func _run_clients() -> void:
	var arrived: Array[Array] = []
	while _down and _down[0][0] == frame:
		arrived.append(_down.pop_front())
	for seat in clients.size():
		var client := clients[seat]
		var own := arrived.filter(func(packet: Array) -> bool: return packet[1] == seat + 1)
		var began := Time.get_ticks_usec()
		for packet: Array in own:
			client.handle_packet(packet[2], now())
		client.update(now())
		frame_costs[seat] = Time.get_ticks_usec() - began
		var bytes := client.poll_packet(now())
		if bytes:
			_up.append([frame + DELAY_FRAMES, seat + 1, bytes])
