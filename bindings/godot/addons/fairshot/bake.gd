extends SceneTree
## Writes what [code]fairshot serve[/code] loads: a scene's level, or a game's weapons.
## [codeblock lang=text]
## godot --headless -s addons/fairshot/bake.gd -- docks.tscn docks.fslevel
## godot --headless -s addons/fairshot/bake.gd -- game.tres weapons.toml
## [/codeblock]


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	if paths.size() == 2:
		var bytes := await _bake(paths[0])
		if bytes:
			_write(paths[1], bytes)
	else:
		Fairshot.fail("after --, name a scene or a game, and then the file to write")
	quit(1 if Fairshot.error_count() else 0)


func _bake(path: String) -> PackedByteArray:
	var source := load(path) if ResourceLoader.exists(path) else null
	var game := source as FairshotGame
	if game and game.weapons:
		return game.weapon_table().to_utf8_buffer() if game.to_rules() else PackedByteArray()
	if source is not PackedScene:
		Fairshot.fail("%s is not a scene, or a game with weapons" % path)
		return []
	var scene := (source as PackedScene).instantiate()
	root.add_child(scene)
	# CSG takes its shape at the end of a frame.
	await process_frame
	await process_frame
	var level := FairshotScene.to_level(scene)
	if not level:
		return []
	for warning in level.warnings():
		push_warning(warning)
	print("%s: %d spawns, fingerprint %s" % [path, level.spawns().size(), level.fingerprint()])
	return level.bake()


func _write(path: String, bytes: PackedByteArray) -> void:
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file or not file.store_buffer(bytes):
		Fairshot.fail("cannot write %s" % path)
