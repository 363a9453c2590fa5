extends "suite.gd"

const Dash := preload("../sample/dash.gd")


## Each dash is a little faster than the last, by a count that no rollback undoes.
class CountingDash:
	extends Dash

	var _moves := 0

	func _motor(world: FairshotWorld, id: int) -> void:
		_moves += 1
		speed = 24 + _moves * 0.05
		super(world, id)


func test_dash_passes_verify_and_is_never_corrected_at_200_ms() -> void:
	var rig := _rig(Dash.new())
	var client := rig.clients[0]
	var predicted: Array[int] = []
	var confirmed: Array[int] = []
	var note := func(event: FairshotEvent, ticks: Array[int]) -> void:
		if event.name == "Dashed":
			ticks.append(event.tick)
	client.event_happened.connect(note.bind(predicted))
	client.event_confirmed.connect(note.bind(confirmed))
	rig.server.verify(16)
	var fastest := _dash_about(rig)

	same(rig.server_error, OK)
	same(client.corrections(), 0)
	check(absf(fastest - 24) < 0.01, "the top speed was %s" % fastest)
	same(predicted.size(), 6)
	same(confirmed, predicted)
	for index in range(1, predicted.size()):
		same(predicted[index] - predicted[index - 1], 2 * 64)


func test_dash_that_keeps_a_counter_in_its_script_fails_verify() -> void:
	var rig := _rig(CountingDash.new())
	rig.server.verify(16)
	_dash_about(rig)
	refused(rig.server_error, ERR_INVALID_DATA, "has Transform.position")


func test_dash_that_keeps_a_counter_in_its_script_is_corrected() -> void:
	var rig := _rig(CountingDash.new())
	_dash_about(rig)
	check(rig.clients[0].corrections() > 0)


func test_exported_number_of_a_hook_is_part_of_the_fingerprint() -> void:
	var slower := Dash.new()
	slower.speed = 23
	var fingerprint := func(dash: Dash) -> String:
		return Rig.game_with([dash]).to_rules().fingerprint()
	same(fingerprint.call(Dash.new()), fingerprint.call(Dash.new()))
	check(fingerprint.call(slower) != fingerprint.call(Dash.new()))


func _rig(dash: Dash) -> Rig:
	return Rig.new(self, Rig.game_with([dash]))


# Runs, turns, jumps and dashes, into the wall too, for 12 s. It gives the server's top speed.
func _dash_about(rig: Rig) -> float:
	var client := rig.clients[0]
	var speeds: Array[float] = []
	rig.play(1.5)
	rig.play(11, func() -> void:
		var velocity: Vector3 = rig.server.world.get_field(client.character(), "Character.velocity")
		speeds.append(Vector2(velocity.x, velocity.z).length())
		client.forward = 1
		client.aim.x = maxf(rig.now() - 4, 0)
		client.jump = fmod(rig.now(), 1.5) < 0.1
		client.set_input("DashButton.down", true))
	client.set_input("DashButton.down", false)
	rig.play(1)
	return speeds.max()
