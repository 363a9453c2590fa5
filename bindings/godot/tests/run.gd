extends SceneTree
## Runs each [code]test_[/code] method, or those whose names hold the word in [code]ONLY[/code].
## Headless it takes them from [code]*_test.gd[/code], and otherwise from [code]*_window.gd[/code].

const Suite := preload("suite.gd")


## Keeps every error that the engine, a script or the add-on raises.
class Errors:
	extends Logger

	var messages: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_type: int,
		traces: Array[ScriptBacktrace]
	) -> void:
		messages.append("%s %s\n%s" % [code, rationale, "".join(traces)])


func _initialize() -> void:
	var errors := Errors.new()
	await process_frame
	OS.add_logger(errors)
	var word := OS.get_environment("ONLY")
	var ending := "_test.gd" if DisplayServer.get_name() == "headless" else "_window.gd"
	var passed := 0
	var failed := 0
	for file in DirAccess.get_files_at("res://tests"):
		if not file.ends_with(ending):
			continue
		var script: GDScript = load("res://tests/" + file)
		if not script or not script.can_instantiate():
			failed += 1
			continue
		for method in script.get_script_method_list():
			var test: String = method.name
			if not test.begins_with("test_") or (word and word not in file + test):
				continue
			var suite: Suite = script.new()
			suite.errors = errors.messages
			root.add_child(suite)
			await suite.call(test)
			if suite.checks == 0:
				errors.messages.append("it checked nothing")
			suite.free()
			print("%s %s: %s" % ["FAILED" if errors.messages else "ok", file, test])
			if errors.messages:
				print("\n".join(errors.messages))
				failed += 1
			else:
				passed += 1
			errors.messages.clear()
	print("%d passed, %d failed" % [passed, failed])
	OS.remove_logger(errors)
	quit(0 if passed and not failed else 1)
