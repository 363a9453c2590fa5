class_name FairshotRules
extends RefCounted
## What [method FairshotHooks._declare] adds a game's own kinds, fields and messages to.
##
## A field is named [code]Part.field[/code]. Its options are [code]min[/code] and [code]max[/code],
## the [code]step[/code] of a float's grid, and whether to [code]interpolate[/code] it.

enum Type {
	BOOL,
	INT,  ## Of 32 bits.
	FLOAT,  ## On a grid of 1/1024, unless it has a step.
	VECTOR,  ## A [Vector3] of such floats.
	POSITION,  ## A [Vector3] anywhere in the world.
	ROTATION,  ## A [Quaternion].
	ANGLE,  ## A float, in radians.
	AIM,  ## A [Vector2] of yaw and pitch.
	ENTITY,  ## An int, where 0 is none.
	PLAYER,  ## The same.
	TIMER,  ## For [method FairshotWorld.start_timer] and [method FairshotWorld.time_left].
}

## Who is sent a field or an event. Everyone else reads zero.
enum Audience { ALL, TEAM, OWNER, SERVER }

## What a kind has before its own fields.
enum Base {
	PLAIN,  ## Nothing.
	PLACED,  ## A transform.
	CHARACTER,  ## All that it takes to walk, shoot and be hit.
	COLLIDER,  ## A solid shape that stays where it is put.
	BODY,  ## A rigid body.
}

enum Zone { TORSO, HEAD, LIMB }

var _core := FairshotRulesCore.new()


## Adds a kind of entity, of which [param limit] may exist at once.
func add_kind(kind: String, base: Base, limit := 1024) -> Error:
	return _core.add_kind(kind, _word(Base, base), limit)


## Fixes to a kind of the game's own a hitbox: a capsule around the line between two points.
func add_hitbox(kind: String, zone: Zone, from: Vector3, to: Vector3, radius: float) -> Error:
	return _core.add_hitbox(kind, _word(Zone, zone), from, to, radius)


## Adds a box, sphere, capsule or convex shape for [method FairshotWorld.place].
## It gives the model's number, or -1.
func add_model(shape: Shape3D, mass: float) -> int:
	return _core.add_model(shape, mass)


## Adds a field to a kind: the game's own, [code]character[/code], [code]player[/code] or
## [code]match[/code].
func add_field(
	kind: String, field: String, type: Type, audience := Audience.ALL, options := {}
) -> Error:
	return _core.add_field(kind, field, _word(Type, type), _word(Audience, audience), options)


## Adds a field to what each player sends on every tick.
func add_input(field: String, type: Type, options := {}) -> Error:
	return _core.add_input(field, _word(Type, type), options)


## Adds an event, for [method FairshotWorld.emit].
func add_event(event: String, audience := Audience.ALL) -> Error:
	return _core.add_event(event, _word(Audience, audience))


## Adds a command, for [method FairshotClient.send] and [method FairshotServer.send].
func add_command(command: String) -> Error:
	return _core.add_command(command)


## Adds a field to the event or the command that its name starts with.
func add_message_field(field: String, type: Type, options := {}) -> Error:
	return _core.add_message_field(field, _word(Type, type), options)


## What a server compares with each client's. It is empty if the rules cannot be built.
func fingerprint() -> String:
	return _core.fingerprint()


static func _word(names: Dictionary, value: int) -> String:
	return str(names.find_key(value)).to_lower()
