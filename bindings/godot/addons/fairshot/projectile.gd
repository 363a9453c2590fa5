class_name FairshotProjectile
extends Resource
## What a [FairshotWeapon] fires, and how that flies.

enum Drag {
	NONE,
	G1,  ## A flat-based bullet.
	G7,  ## A boat-tailed bullet.
	BODY,  ## Anything else, by its mass and area.
}

## At the muzzle.
@export_range(1, 2000, 0.1, "suffix:m/s") var speed := 100.0
## Of the swept sphere. With 0 it sweeps a ray.
@export_range(0, 2, 0.001, "suffix:m") var radius := 0.0
## A multiple of 9.80665 m/s².
@export_range(0, 10, 0.01) var gravity := 1.0
@export_range(0.05, 30, 0.01, "suffix:s") var lifetime := 5.0
## Whether the weapon's blast goes off at the end of the lifetime.
@export var fused := false
## Where a level shot in still air meets the line of sight. 0 is none.
@export_range(0, 2000, 0.1, "suffix:m") var zero_range := 0.0
## Within this it hits at once, as a ray does.
@export_range(0, 2000, 0.1, "suffix:m") var instant_range := 0.0

@export_group("Drag", "drag_")
@export var drag_model := Drag.NONE
## For G1 and G7 the ballistic coefficient in lb/in². For a body, about 0.47 if it is a sphere.
@export_range(0.005, 20, 0.001) var drag_coefficient := 0.47
## Of a body.
@export_range(0.00001, 10000, 0.00001, "suffix:kg") var drag_mass := 0.1
## Of a body, seen from the front.
@export_range(0.000001, 10, 0.000001, "suffix:m²") var drag_area := 0.001

@export_group("Bounce", "bounce_")
## Whether it bounces off the level instead of stopping.
@export var bounce_enabled := false
## The share of the speed into the surface that comes back.
@export_range(0, 1, 0.01) var bounce_restitution := 0.4
## The share of the speed along the surface that is lost.
@export_range(0, 1, 0.01) var bounce_friction := 0.25

@export_group("Draw", "draw_")
## How long the trigger is held for full strength, as with a bow. With 0 there is no draw.
@export_range(0, 10, 0.01, "suffix:s") var draw_time := 0.0
## The share of speed and damage with no draw.
@export_range(0.05, 1, 0.01) var draw_share := 0.35

@export_group("Lag")
## How it makes up for the shooter's lag.
@export_enum("hybrid", "realtime", "full-rewind") var hit_mode := "hybrid"
## The most lag that a hybrid launch makes up, or -1 for all of it.
@export_range(-1, 1, 0.001, "suffix:s") var catch_up_cap := -1.0
## The characters that a hybrid catch-up meets.
@export_enum("history", "present") var catch_up_against := "history"
## Whether the shooter's client launches it on the click.
@export var predicted := true


## Its keys in a weapon table.
func table_keys() -> Dictionary:
	var keys := {
		speed = speed,
		radius = radius,
		gravity = gravity,
		lifetime = lifetime,
		fused = fused,
		zero_range = zero_range,
		instant_range = instant_range,
		hit_mode = hit_mode,
		catch_up_against = catch_up_against,
		predicted = predicted,
	}
	match drag_model:
		Drag.G1:
			keys.drag = {g1 = drag_coefficient}
		Drag.G7:
			keys.drag = {g7 = drag_coefficient}
		Drag.BODY:
			keys.drag = {mass = drag_mass, area = drag_area, coefficient = drag_coefficient}
	if bounce_enabled:
		keys.bounce = {restitution = bounce_restitution, friction = bounce_friction}
	if draw_time != 0.0:
		keys.draw = {time = draw_time, share = draw_share}
	if catch_up_cap != -1.0:
		keys.catch_up_cap = catch_up_cap
	return keys
