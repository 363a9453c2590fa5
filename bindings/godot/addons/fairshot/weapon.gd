class_name FairshotWeapon
extends Resource
## A weapon, in metres, seconds and kilograms. List it in [member FairshotGame.weapons].

## What scripts and signals call it.
@export var name := ""
## Of a direct hit by one pellet, before falloff and the hitbox's multiplier.
@export_range(0, 10000, 0.01) var damage := 20.0
## Shots a second.
@export_range(0.05, 100, 0.01) var rate := 5.0
## Shots between reloads.
@export_range(1, 4000) var magazine := 30
## Shots carried besides the magazine, or -1 for no end of them.
@export_range(-1, 4000) var reserve := -1
@export_range(0, 30, 0.01, "suffix:s") var reload_time := 2.0
## From choosing it until it can fire.
@export_range(0, 10, 0.01, "suffix:s") var switch_time := 0.3
## Half the angle of the cone of fire.
@export_range(0, 45, 0.01, "degrees") var spread := 0.0
## Rays or projectiles in a shot.
@export_range(1, 32) var pellets := 1
## The length of a hitscan ray.
@export_range(0.1, 2000, 0.1, "suffix:m") var reach := 1000.0
## Given to a body that it hits.
@export_range(0, 100000, 0.1, "suffix:N·s") var impulse := 5.0
## What it fires. Without one it is hitscan.
@export var projectile: FairshotProjectile

@export_group("Falloff", "falloff_")
## The share of the damage that is left at [member falloff_end]. With 1 there is no falloff.
@export_range(0, 1, 0.01) var falloff_share := 1.0
@export_range(0, 10000, 0.1, "suffix:m") var falloff_start := 20.0
@export_range(0, 10000, 0.1, "suffix:m") var falloff_end := 60.0

@export_group("Blast", "blast_")
## With 0 there is no blast. A blast needs a [member projectile].
@export_range(0, 100, 0.1, "suffix:m") var blast_radius := 0.0
## At the centre. It fades in a straight line to the radius.
@export_range(0, 10000, 0.01) var blast_damage := 80.0
## Given to an 80 kg character at the centre.
@export_range(0, 100, 0.1, "suffix:m/s") var blast_knockback := 10.0
## The share of the damage that the shooter takes.
@export_range(0, 1, 0.01) var blast_self_damage := 0.5


## Its entry in a weapon table, as [code]fairshot serve --weapons[/code] reads one.
func to_toml() -> String:
	var keys := {
		damage = damage,
		rate = rate,
		magazine = magazine,
		reload_time = reload_time,
		switch_time = switch_time,
		spread = spread,
		pellets = pellets,
		range = reach,
		impulse = impulse,
	}
	if reserve != -1:
		keys.reserve = reserve
	if projectile:
		keys.projectile = projectile.table_keys()
	if falloff_share != 1.0:
		keys.falloff = {start = falloff_start, end = falloff_end, share = falloff_share}
	if blast_radius != 0.0:
		keys.blast = {
			radius = blast_radius,
			damage = blast_damage,
			knockback = blast_knockback,
			self_damage = blast_self_damage,
		}
	return "[%s]\n%s\n" % [JSON.stringify(name), _lines(keys, "")]


static func _lines(keys: Dictionary, prefix: String) -> String:
	var text := ""
	for key: String in keys:
		var value: Variant = keys[key]
		if value is Dictionary:
			var part: Dictionary = value
			text += _lines(part, prefix + key + ".")
		else:
			# Godot writes numbers, flags and plain words as TOML does.
			text += "%s%s = %s\n" % [prefix, key, var_to_str(value)]
	return text
