extends Node3D
## Tracers, sparks and blasts, all started by the client's signals.

const GLOW := Color(1, 0.8, 0.35)

@export var client: FairshotClient
## Where the player's own tracers start.
@export var muzzle: Node3D

var _ball := SphereMesh.new()
var _rod := BoxMesh.new()


func _ready() -> void:
	client.impacted.connect(_on_impacted)
	client.event_happened.connect(_on_event)


func _on_impacted(shooter: int, weapon: String, point: Vector3, _normal: Vector3, target: int) -> void:
	if weapon == "launcher":
		_flash(_ball, Transform3D(Basis() * 4, point), Color(1, 0.5, 0.15, 0.8), 0.35)
		return
	_flash(_ball, Transform3D(Basis() * 0.2, point), Color.RED if target else GLOW, 0.25)
	if not client.world.exists(shooter):
		return
	var is_own := shooter == client.character()
	var from := muzzle.global_position if is_own else client.world.eye(shooter) + Vector3.DOWN * 0.4
	var along := Basis(Quaternion(Vector3.BACK, from.direction_to(point)))
	var line := Transform3D(along, (from + point) / 2)
	var width := 0.012 if is_own else 0.03
	_flash(_rod, line.scaled_local(Vector3(width, width, from.distance_to(point))), GLOW, 0.12)


func _on_event(event: FairshotEvent) -> void:
	if event.name in ["Dashed", "Killed"] and client.world.exists(event.source):
		var middle := client.world.transform(event.source).origin + Vector3.UP * 0.9
		_flash(_ball, Transform3D(Basis.from_scale(Vector3(1, 1.8, 1)), middle), Color(1, 1, 1, 0.5), 0.4)


func _flash(mesh: Mesh, frame: Transform3D, colour: Color, seconds: float) -> void:
	var paint := StandardMaterial3D.new()
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	paint.albedo_color = colour
	var flash := MeshInstance3D.new()
	flash.mesh = mesh
	flash.material_override = paint
	flash.transform = frame
	add_child(flash)
	var fade := flash.create_tween()
	fade.tween_property(paint, "albedo_color:a", 0, seconds)
	fade.tween_callback(flash.queue_free)
