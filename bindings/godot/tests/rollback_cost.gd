extends SceneTree
## Prints what the sample's dash adds to a rollback. Build the library with [code]--release[/code].
##
## Sixteen players mill about in a crowd at 200 ms. The match is the same on every run, so each of
## the first client's frames is given its best time.

const Rig := preload("rig.gd")
const Dash := preload("../sample/dash.gd")
const PLAYERS := 16
const RUNS := 7


class Empty:
	extends FairshotHooks

	func _before_movement(_world: FairshotWorld) -> void:
		pass


func _initialize() -> void:
	print("| Hook | Rollbacks | Ticks in each | Frame with a rollback | For each tick replayed |")
	_measure("None", [], false)
	_measure("An empty `_before_movement`", [Empty.new()], false)
	_measure("The dash, never pressed", [Dash.new()], false)
	_measure("The dash, held by everyone", [Dash.new()], true)
	quit()


func _measure(title: String, hooks: Array[FairshotHooks], is_held: bool) -> void:
	var best: Dictionary[int, int] = {}
	var replayed: Dictionary[int, int] = {}
	for run in RUNS:
		var rig := Rig.new(root, Rig.game_with(hooks), PLAYERS)
		rig.play(2, _mill.bind(rig, is_held))
		rig.clients[0].rolled_back.connect(func(ticks: int, _distance: float) -> void:
			replayed[rig.frame] = ticks)
		while rig.now() < 8:
			var frame := rig.frame
			rig.play(1.0 / Rig.FRAME_RATE, _mill.bind(rig, is_held))
			if frame in replayed:
				best[frame] = mini(best.get(frame, rig.frame_costs[0]), rig.frame_costs[0])
		rig.free()
	var add := func(sum: float, more: int) -> float: return sum + more
	var micros: float = best.values().reduce(add, 0.0)
	var ticks: float = replayed.values().reduce(add, 0.0)
	var count := best.size()
	print("| %s | %d | %.1f | %.0f µs | %.1f µs |" % [title, count, ticks / count, micros / count, micros / ticks])


# Each runs at the middle of the yard, and weaves to a beat of their own.
func _mill(rig: Rig, is_held: bool) -> void:
	for seat in PLAYERS:
		var client := rig.clients[seat]
		if client.character():
			client.aim = Fairshot.aim_along(client.world.eye(client.character()) * Vector3(-1, 0, -1))
		client.forward = 1
		client.right = Fairshot.sin(rig.now() * (2 + seat * 0.3))
		if is_held:
			client.set_input("DashButton.down", true)
