class_name FairshotClient
extends FairshotPeer
## One player's view of a match.
##
## Set the controls in a parent's [code]_process[/code], which runs first. Then draw
## [member FairshotPeer.world] and fire on [signal FairshotPeer.updated].

## The server has given it a seat. Only over UDP.
signal seated
## It was refused or cut off, and has stopped. Only over UDP.
signal ended(why: String)
## The server had a predicted event too. These are the server's values.
signal event_confirmed(event: FairshotEvent)
## The server did not have a predicted event.
signal event_withdrawn(event: FairshotEvent)
## One of its shots met a hitbox as that was drawn: the moment for a hit marker.
signal hit_sighted(target: int, zone: FairshotRules.Zone, point: Vector3)
## A snapshot differed from the prediction, and moved the player by [param distance] metres.
signal rolled_back(ticks: int, distance: float)
## An entity was too far out to be smoothed, and has snapped.
signal staggered(entity: int)

## From -1, backwards, to 1.
var forward := 0.0
## From -1, left, to 1.
var right := 0.0
## The yaw and the pitch, in radians: a camera's [code]rotation.y[/code] and [code].x[/code].
var aim := Vector2.ZERO
## Jumps once for each press.
var jump := false
var crouch := false
var sprint := false
var interact := false

var _core := FairshotClientCore.new()


func _init() -> void:
	super()
	world = _core.world()


## Starts to join the server that a token names. [signal seated] or [signal ended] follows.
func join(token: String) -> Error:
	return _start(_core.join.bind(token), _core.world)


## The same, for a server that admits anyone. [param user] must be no other player's.
func join_open(address: String, user: int, user_name: String) -> Error:
	return _start(_core.join_open.bind(address, user, user_name), _core.world)


## Starts a client whose packets you carry, with [method handle_packet] and [method poll_packet].
func start() -> Error:
	return _start(_core.start, _core.world)


## Gives up its seat. Freeing the node does the same.
func stop() -> Error:
	return _core.stop()


func is_running() -> bool:
	return _core.is_running()


func update(now := FairshotPeer.seconds()) -> Error:
	var buttons := int(jump) | int(crouch) << 1 | int(sprint) << 2 | int(interact) << 3
	var error: Error = _core.update(now, forward, right, aim, buttons)
	while not error and is_running():
		var notice := _core.poll_notice()
		if not notice:
			updated.emit()
			break
		_pass_on(notice)
	return error


## Its player, or 0 until the server has said.
func player() -> int:
	return _core.player()


## The character that it steers, or 0 while there is none in [member FairshotPeer.world].
func character() -> int:
	return _core.character()


## Sets a field of the game's own input, until it is set again.
func set_input(field: String, value: Variant) -> Error:
	return _core.set_input(field, value)


## Pulls the trigger on what is drawn, along [member aim]. It gives the tick that names the shot,
## or 0 if the weapon is not ready.
func fire() -> int:
	return _core.fire(aim)


## Starts to draw a bow, and says whether it could.
func draw_weapon() -> bool:
	return _core.draw_weapon()


## Starts to reload, and says whether it could.
func reload() -> bool:
	return _core.reload()


## Starts to change weapon, and says whether it could.
func switch_weapon(weapon: String) -> bool:
	return _core.switch_weapon(weapon)


## Sends a command. It gives the tick that names it, or 0 if none can be sent now.
func send(command: String, values := {}) -> int:
	return _core.send(command, values, false, aim)


## The same, with what the player sees along [member aim], for [method FairshotWorld.cast_as_seen].
func send_aimed(command: String, values := {}) -> int:
	return _core.send(command, values, true, aim)


## The [code]id, weapon, position, velocity[/code] of each projectile to draw.
func projectiles() -> Array[Dictionary]:
	return _core.projectiles()


## How many snapshots have moved the player, apart from deaths and teleports.
func corrections() -> int:
	return _core.corrections()


## Takes a packet from the server.
func handle_packet(bytes: PackedByteArray, now := FairshotPeer.seconds()) -> Error:
	return _core.handle_packet(bytes, now)


## The packet to send, or no bytes if none is due. Ask last in each frame.
func poll_packet(now := FairshotPeer.seconds()) -> PackedByteArray:
	return _core.poll_packet(now)


func _pass_on(notice: Dictionary) -> void:
	var values: Dictionary = notice["values"]
	match [notice.status, notice.name]:
		["Predicted", _], ["Reported", _]:
			_announce(FairshotEvent.new(notice))
		["Confirmed", _]:
			event_confirmed.emit(FairshotEvent.new(notice))
		["Withdrawn", _]:
			event_withdrawn.emit(FairshotEvent.new(notice))
		[_, "Sighted"]:
			hit_sighted.emit(notice.source, values.zone, values.point)
		[_, "Reconciled"]:
			rolled_back.emit(values.replayed, values.distance)
		[_, "Staggered"]:
			staggered.emit(notice.source)
		[_, "Seated"]:
			seated.emit()
		[_, "Ended"]:
			stop()
			ended.emit(notice.text)
