extends Node
## What each file of tests extends. A test fails on any error that it did not expect.

const Rig := preload("rig.gd")

var errors: Array[String]
var checks := 0


func check(condition: bool, what := "") -> void:
	checks += 1
	if not condition:
		push_error("check failed: ", what)


func same(found: Variant, wanted: Variant) -> void:
	check(typeof(found) == typeof(wanted) and found == wanted, "%s is not %s" % [found, wanted])


## Checks that the call just made returned [param failure], and raised one error with these words.
func refused(result: Variant, failure: Variant, words: String) -> void:
	var raised := errors.duplicate()
	if raised.size() == 1 and words in raised[0] and words in Fairshot.last_error():
		errors.clear()
		checks += 1
	else:
		check(false, "wanted one error with '%s'" % words)
	check(result == failure, "%s is not %s" % [result, failure])


## What [code].ci/godot[/code] passes in.
func given(variable: String) -> String:
	check(OS.has_environment(variable), variable + " is not set; run .ci/godot")
	return OS.get_environment(variable)


## Runs frames, on the real clock.
func until(condition: Callable) -> void:
	var deadline := FairshotPeer.seconds() + 30
	while not errors and not condition.call():
		check(FairshotPeer.seconds() < deadline, "it did not happen in 30 s")
		await get_tree().process_frame
