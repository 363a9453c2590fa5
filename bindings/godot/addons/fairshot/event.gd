class_name FairshotEvent
extends RefCounted
## Something that happened in a tick: a built-in event, or one that a hook emitted.

## Its type, such as [code]Fired[/code], [code]Impact[/code] or [code]Killed[/code].
var name: String
## The entity that it came from.
var source: int
## The tick of the command behind it, or else its own. With the source, this names a shot.
var tick: int
## Its fields, by name.
var values: Dictionary
## Whether the server has yet to confirm or withdraw it.
var is_predicted: bool


func _init(notice := {}) -> void:
	name = notice.get("name", "")
	source = notice.get("source", 0)
	tick = notice.get("tick", 0)
	values = notice.get("values", {})
	is_predicted = notice.get("status") == "Predicted"
