extends FairshotHooks
## A burst of speed the way that the player faces, on a cooldown.

const DASHING := 1

@export var speed := 24.0
@export var exit_speed := 6.0
@export var duration := 0.25
@export var cooldown := 2.0


func _declare(rules: FairshotRules) -> void:
	rules.add_input("DashButton.down", Type.BOOL)
	rules.add_field("character", "Dash.rush", Type.TIMER)
	rules.add_field("character", "Dash.cooldown", Type.TIMER)
	rules.add_event("Dashed")


func _before_movement(world: FairshotWorld) -> void:
	for id in world.entities("character"):
		if world.input(world.owner_of(id), "DashButton.down") and _is_ready(world, id):
			world.start_timer(id, "Dash.rush", duration)
			world.start_timer(id, "Dash.cooldown", cooldown)
			world.set_field(id, "Character.motor", DASHING)
			world.emit(id, "Dashed", {})


func _motor(world: FairshotWorld, id: int) -> void:
	var aim: Vector2 = world.argument("aim")
	var way := Fairshot.direction(Vector2(aim.x, 0))
	if world.time_left(id, "Dash.rush") > 0:
		world.move_and_slide(way * speed)
	else:
		world.move_and_slide(way * exit_speed)
		world.release_motor()


func _is_ready(world: FairshotWorld, id: int) -> bool:
	return world.get_field(id, "Character.alive") and world.time_left(id, "Dash.cooldown") == 0
