@abstract
class_name FairshotPeer
extends Node
## What a [FairshotServer] and a [FairshotClient] share.
##
## A call that is refused changes nothing and logs an error. It returns an [enum Error], or else
## null, 0, false or something empty, and [code]Fairshot.last_error()[/code] says why.

## Any event, once, as soon as this side knows or expects it. The next three follow from it.
signal event_happened(event: FairshotEvent)
signal fired(shooter: int, weapon: String)
## A ray or a projectile has struck something or come to its end. The target is 0 for the level.
signal impacted(shooter: int, weapon: String, point: Vector3, normal: Vector3, target: int)
## [param by] is a player, or 0.
signal killed(character: int, by: int)
## After each update: the time to read [member world], and for a client to fire.
signal updated

## The entity that holds the fields of the whole match.
const MATCH := 134217728

@export var game: FairshotGame
## The node whose collision shapes are the level: see [FairshotScene].
@export var level_scene: Node
## A level to load, in place of [member level_scene].
@export_file("*.fslevel", "*.map") var level_file := ""
## Whether it updates on every frame. Without this, call [code]update[/code] with your own clock.
@export var auto_update := true

## A level to play, in place of [member level_file] and [member level_scene].
var level: FairshotLevel
## The state, to read. It lasts until the node is stopped.
var world: FairshotWorld


## Whether it has been started, and not stopped since.
@abstract func is_running() -> bool


## Plays up to [param now], in seconds on a steady clock, and then emits the signals.
@abstract func update(now := FairshotPeer.seconds()) -> Error


## The clock that it uses unless it is given another.
static func seconds() -> float:
	return Time.get_ticks_usec() / 1e6


func _init() -> void:
	# The match goes on while the tree is paused.
	process_mode = Node.PROCESS_MODE_ALWAYS


# Not `_process`, which a script that extends the node would replace.
func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		set_process_internal(true)
	elif what == NOTIFICATION_INTERNAL_PROCESS and auto_update and is_running():
		update()


# `start_core` takes the rules and the level, and `world_of` then gives the new world.
func _start(start_core: Callable, world_of: Callable) -> Error:
	if not game:
		return Fairshot.fail("%s has no game" % name)
	var rules := game.to_rules()
	var chosen := _choose_level() if rules else null
	if not chosen:
		return ERR_INVALID_PARAMETER
	var error: Error = start_core.call(rules._core, chosen)
	if not error:
		world = world_of.call()
	return error


func _choose_level() -> FairshotLevel:
	if level:
		return level
	if level_file:
		return FairshotLevel.load(ResourceUID.ensure_path(level_file))
	if is_instance_valid(level_scene):
		return FairshotScene.to_level(level_scene)
	Fairshot.fail("%s has no level, level_file or level_scene" % name)
	return null


func _announce(event: FairshotEvent) -> void:
	var values := event.values
	var number: int = values.get("weapon", 0)
	# A handler may stop the node, so the world is read before any is called.
	var weapon := world.weapon_name(number) if event.name in ["Fired", "Impact"] else ""
	event_happened.emit(event)
	match event.name:
		"Fired":
			fired.emit(event.source, weapon)
		"Impact":
			impacted.emit(event.source, weapon, values.point, values.normal, values.target)
		"Killed":
			killed.emit(event.source, values.by)
