class_name FairshotGame
extends Resource
## All that a server and its clients must agree on, apart from the level.

@export_range(20, 128, 1, "suffix:Hz") var tick_rate := 64
## With none, the game has the presets: rifle, shotgun, sniper, rocket and the rest.
@export var weapons: Array[FairshotWeapon] = []
## The game's own rules, which run in this order.
@export var hooks: Array[FairshotHooks] = []
## Any other settings, such as [code]wind[/code] or [code]profile.walk_speed[/code].
@export var settings: Dictionary[String, Variant] = {}
## A server refuses a client whose version differs. Change it with the code of a hook.
@export var version := ""

@export_group("Deathmatch")
## Adds health, death, respawns and score, and the kind [code]character[/code].
@export var deathmatch := true
## The names of what everyone carries. With none, it is the first eight weapons.
@export var loadout := PackedStringArray()
## With 0 everyone is alone.
@export_range(0, 255) var teams := 0
@export var friendly_fire := false
@export_range(0, 60, 0.1, "suffix:s") var respawn_time := 2.0


## Its rules, or null if anything in them was refused.
func to_rules() -> FairshotRules:
	var errors_before := Fairshot.error_count()
	var rules := FairshotRules.new()
	rules._core.set_setting("tick_rate", tick_rate)
	if weapons:
		rules._core.set_weapons(weapon_table())
	if deathmatch and Fairshot.error_count() == errors_before:
		_add_deathmatch(rules)
	for setting in settings:
		rules._core.set_setting(setting, settings[setting])
	for script in hooks:
		_add_hooks(rules, script)
	if version:
		rules._core.depend_on(version)
	return rules if Fairshot.error_count() == errors_before else null


## Its weapons, as [code]fairshot serve --weapons[/code] reads them.
func weapon_table() -> String:
	var table := ""
	for weapon in weapons:
		if weapon:
			table += weapon.to_toml()
		else:
			Fairshot.fail("one of the game's weapons is null")
	return table


func _add_deathmatch(rules: FairshotRules) -> void:
	rules._core.add_deathmatch()
	rules._core.set_setting("deathmatch.teams", teams)
	rules._core.set_setting("deathmatch.friendly_fire", friendly_fire)
	rules._core.set_setting("deathmatch.respawn_time", respawn_time)
	if loadout:
		rules._core.set_loadout(loadout)


static func _add_hooks(rules: FairshotRules, script: FairshotHooks) -> void:
	if not script:
		Fairshot.fail("one of the game's hooks is null")
		return
	script._declare(rules)
	rules._core.add_hooks(script, _overridden_hooks(script))
	# So that a client whose exported numbers differ is refused, and not corrected for ever.
	const EXPORTED := PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE
	for property in script.get_property_list():
		var key: StringName = property.name
		if property.usage & EXPORTED == EXPORTED and property.type < TYPE_RID:
			rules._core.depend_on(var_to_bytes(script.get(key)).hex_encode())


# A hook that is left as it is costs no call. A script lists a method once for each definition.
static func _overridden_hooks(script: FairshotHooks) -> PackedStringArray:
	var name_of := func(method: Dictionary) -> String: return method.name
	var base: Script = FairshotHooks
	var own: Script = script.get_script()
	var defined := own.get_script_method_list().map(name_of)
	var is_overridden := func(hook: String) -> bool:
		return hook != "_declare" and defined.count(hook) > 1
	return base.get_script_method_list().map(name_of).filter(is_overridden)
