class_name FairshotHooks
extends Resource
## A game's own rules. Extend it, override what you need, and list it in [member FairshotGame.hooks].
##
## The server runs each hook once a tick. A client runs it ahead of the server, and again in every
## rollback. So a hook keeps nothing in its script, reads nothing but its [FairshotWorld], and
## shows nothing: it emits an event. [method FairshotServer.verify] catches one that strays.
## [method FairshotWorld.argument] gives the arguments that each hook lists.

const Type := FairshotRules.Type
const Audience := FairshotRules.Audience
const Base := FairshotRules.Base
const Zone := FairshotRules.Zone


## Adds its fields, kinds, events and commands, once for each match.
func _declare(_rules: FairshotRules) -> void:
	pass


## In the first tick.
func _started(_world: FairshotWorld) -> void:
	pass


## A player has gone.
func _left(_world: FairshotWorld, _player: int) -> void:
	pass


## A player has come.
func _joined(_world: FairshotWorld, _player: int) -> void:
	pass


## From [method FairshotServer.send]. Its fields are the arguments.
func _server_command(_world: FairshotWorld, _name: String) -> void:
	pass


## From [method FairshotClient.send]. Its fields are the arguments, and an aimed one has
## [code]eye[/code] and [code]aim[/code].
func _command(_world: FairshotWorld, _player: int, _name: String) -> void:
	pass


## For abilities, forces and stuns.
func _before_movement(_world: FairshotWorld) -> void:
	pass


## Moves a character whose [code]Character.motor[/code] is not 0. It has
## [code]motor, feet, velocity, grounded, aim, forward, right[/code].
func _motor(_world: FairshotWorld, _character: int) -> void:
	pass


## For the game's own moving things.
func _after_movement(_world: FairshotWorld) -> void:
	pass


## For rounds, score and respawns.
func _end_tick(_world: FairshotWorld) -> void:
	pass


## A shot has met a hitbox or a prop. It has [code]shooter, weapon, hitbox, zone, point, normal,
## direction[/code], and may set [code]damage, strength, response[/code]. The response is 0 to stop,
## 1 to go on, 2 to ignore it, or a [Vector3] to deflect.
func _hit(_world: FairshotWorld, _target: int) -> void:
	pass


## A shot has met a wall. It has [code]shooter, weapon, material, point, normal, direction,
## thickness[/code], and may set [code]strength, response[/code].
func _wall(_world: FairshotWorld) -> void:
	pass


## It may set [code]amount[/code], and has [code]attacker[/code] and [code]cause[/code]: 0 a shot,
## 1 a blast, 2 a hazard, 3 out of the world, 4 a ram, 5 the game's. A shot has
## [code]weapon, zone[/code], a blast [code]weapon[/code], and the game's [code]code[/code].
func _before_damage(_world: FairshotWorld, _target: int) -> void:
	pass


## Applies damage. It has the arguments of [method _before_damage].
func _damaged(_world: FairshotWorld, _target: int) -> void:
	pass


## Chooses what a player is sent, with [method FairshotWorld.reveal].
func _interest(_world: FairshotWorld, _player: int) -> void:
	pass
