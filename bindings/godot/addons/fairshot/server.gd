class_name FairshotServer
extends FairshotPeer
## Runs one match, over UDP or over a transport of your own.

## A user has been seated, or has reconnected. Only over UDP.
signal player_seated(player: int, user_name: String)
## A user has gone: their name, and why. Only over UDP.
signal user_left(text: String)

@export_range(1, 128) var seats := 64

var _core := FairshotServerCore.new()


func _init() -> void:
	super()
	world = _core.world()


## Starts a match on an address that tokens name, for players with a token from [param key].
func listen(address: String, key: String) -> Error:
	return _start(_core.listen.bind(seats, address, key), _core.world)


## Starts a match that admits anyone as anyone, without secrecy. It is for development and a LAN.
func listen_open(address := "127.0.0.1:7777") -> Error:
	return _start(_core.listen.bind(seats, address, null), _core.world)


## Starts a match whose packets you carry, with [method join], [method handle_packet] and
## [method poll_packet].
func start() -> Error:
	return _start(_core.start.bind(seats), _core.world)


## Ends the match, and tells its players. Freeing the node does the same.
func stop() -> Error:
	return _core.stop()


func is_running() -> bool:
	return _core.is_running()


## The address that it listens on, with the port that was picked for port 0.
func address() -> String:
	return _core.address()


## Has every tick checked by replaying the last [param depth]. Call it before the first update.
## That returns [constant ERR_INVALID_DATA] when a replay differs, and the error names the field.
func verify(depth := 10) -> Error:
	return _core.verify(depth)


func update(now := FairshotPeer.seconds()) -> Error:
	var error: Error = _core.update(now)
	if error and error != ERR_INVALID_DATA:
		return error
	while is_running():
		var notice := _core.poll_notice()
		if not notice:
			updated.emit()
			break
		match [notice.status, notice.name]:
			["Reported", _]:
				_announce(FairshotEvent.new(notice))
			["Local", "Seated"]:
				player_seated.emit(notice.source, notice.text)
			["Local", "Left"]:
				user_left.emit(notice.text)
	return error


## Has a command enter the next tick, through [method FairshotHooks._server_command].
func send(command: String, values := {}) -> Error:
	return _core.send(command, values)


## Seats a player of your own transport, and gives their number.
func join() -> int:
	return _core.join()


## Frees the seat of a player of your own transport.
func leave(player: int) -> Error:
	return _core.leave(player)


## Takes a packet from a player's client.
func handle_packet(player: int, bytes: PackedByteArray, now := FairshotPeer.seconds()) -> Error:
	return _core.handle_packet(player, bytes, now)


## The [code]bytes[/code] to send next and the [code]player[/code] they are for, or nothing.
func poll_packet() -> Dictionary:
	return _core.poll_packet()
