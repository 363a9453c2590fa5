extends Node3D
## Hosts a match against bots. After [code]--[/code], [code]--serve ADDRESS[/code] only hosts one,
## and [code]--join ADDRESS[/code] only plays in one.

const Bot := preload("bot.gd")
const BOTS := 5

@onready var _server: FairshotServer = $Server
@onready var _client: FairshotClient = $Player/Client


func _ready() -> void:
	# The first frame compiles shaders, which can take longer than a session may be silent.
	for frame in 2:
		await get_tree().process_frame
	var error := ERR_INVALID_PARAMETER
	match Array(OS.get_cmdline_user_args()):
		["--serve", var address]:
			# A packet is timed by the frame that reads it.
			OS.low_processor_usage_mode_sleep_usec = 1000
			error = _server.listen_open(str(address))
		["--join", var address]:
			error = _client.join_open(str(address), randi(), "Guest")
		[]:
			error = _host()
		_:
			printerr("Give --serve ADDRESS, --join ADDRESS, or nothing.")
	if error:
		get_tree().quit(1)


func _host() -> Error:
	var error := _server.listen_open("127.0.0.1:0")
	if error:
		return error
	error = _client.join_open(_server.address(), 0, "Host")
	for number in range(1, BOTS + 1):
		var bot := Bot.new()
		bot.game = _client.game
		bot.level_scene = _client.level_scene
		add_child(bot)
		bot.join_open(_server.address(), number, "Bot %d" % number)
	return error
