extends Node3D
## Keeps a node for each character and rocket that the client has to draw.

const FIGURE := preload("figure.tscn")
const ROCKET := preload("rocket.tscn")
## The height of a standing character's eye, which the figure is modelled for.
const EYE_HEIGHT := 1.6

@export var client: FairshotClient

var _nodes: Dictionary[int, Node3D] = {}


func _ready() -> void:
	client.updated.connect(_on_updated)


func _on_updated() -> void:
	var world := client.world
	var drawn: Dictionary[int, Node3D] = {}
	for id in world.entities("character"):
		if id != client.character() and world.get_field(id, "Character.alive"):
			drawn[id] = _node_for(id, FIGURE)
			_pose(drawn[id], id, world)
	for rocket in client.projectiles():
		var id: int = rocket.id
		var velocity: Vector3 = rocket.velocity
		var aim := Fairshot.aim_along(velocity)
		drawn[id] = _node_for(id, ROCKET)
		drawn[id].position = rocket.position
		drawn[id].rotation = Vector3(aim.y, aim.x, 0)
	for id in _nodes:
		if id not in drawn:
			_nodes[id].queue_free()
	_nodes = drawn


func _node_for(id: int, scene: PackedScene) -> Node3D:
	if id not in _nodes:
		_nodes[id] = scene.instantiate()
		add_child(_nodes[id])
	return _nodes[id]


func _pose(figure: Node3D, id: int, world: FairshotWorld) -> void:
	var aim: Vector2 = world.get_field(id, "Controls.aim")
	var body: MeshInstance3D = figure.get_node("Body")
	var arm: Node3D = figure.get_node("Arm")
	var paint: StandardMaterial3D = body.material_override
	figure.position = world.transform(id).origin
	figure.rotation.y = aim.x
	figure.scale.y = (world.eye(id).y - figure.position.y) / EYE_HEIGHT
	arm.rotation.x = aim.y
	# Steps of the golden ratio keep neighbours' hues apart.
	paint.albedo_color = Color.from_hsv(fmod(world.owner_of(id) * 0.618 + 0.75, 1), 0.7, 0.85)
