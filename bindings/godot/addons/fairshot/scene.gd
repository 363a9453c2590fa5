class_name FairshotScene
extends RefCounted
## Makes a [FairshotLevel] from the collision shapes of a scene.
##
## Solid are the shapes of each [StaticBody3D], the cells of each [GridMap], and CSG that uses
## collision. A node's [code]fairshot_material[/code] metadata names what it and its children are
## made of.

## The group of the markers where characters start: at their feet, facing along -z.
const SPAWN := &"fairshot_spawn"
## The group of the nodes that, with their children, stop movement but not shots or sight.
const FENCE := &"fairshot_fence"
## The group of the nodes that are left out with their children.
const IGNORE := &"fairshot_ignore"

# A hull has at most 256 faces, which is what these give a capsule. It falls short of its radius
# by at most 4%.
const _SEGMENTS := 16
const _RINGS := 4
const _CYLINDER_SEGMENTS := 48

var _builder := FairshotLevelBuilder.new()
var _root: Node


## The level of [param root] and all below it, or null after an error that names the node.
## The scene need not be in the tree, unless it has CSG.
static func to_level(root: Node) -> FairshotLevel:
	if not root:
		Fairshot.fail("the scene is null")
		return null
	var scene := FairshotScene.new()
	scene._root = root
	var above := root.get_parent() as Node3D
	var frame := above.global_transform if above and above.is_inside_tree() else Transform3D()
	scene._add_node(root, frame, "", false)
	return scene._builder.build()


func _add_node(node: Node, above: Transform3D, material: String, is_fence: bool) -> void:
	if node.is_in_group(IGNORE):
		return
	var frame := Transform3D()
	var spatial := node as Node3D
	if spatial:
		frame = spatial.transform if spatial.top_level else above * spatial.transform
	material = str(node.get_meta(&"fairshot_material", material))
	is_fence = is_fence or node.is_in_group(FENCE)
	_builder.begin(str(_root.name).path_join(_root.get_path_to(node)), material, is_fence)

	if node.is_in_group(SPAWN):
		_builder.add_spawn(frame.origin, -frame.basis.z)
	elif node is GridMap:
		_add_cells(node as GridMap, frame)
	elif node is CSGShape3D:
		_add_csg(node as CSGShape3D, frame)
	elif _is_solid(node.get_parent()):
		_add_owned_shapes(node, frame)
	for child in node.get_children():
		_add_node(child, frame, material, is_fence)


static func _is_solid(body: Node) -> bool:
	return body is StaticBody3D and body is not AnimatableBody3D


# A CollisionShape3D has one shape, and a CollisionPolygon3D may have several.
func _add_owned_shapes(node: Node, frame: Transform3D) -> void:
	var body := node.get_parent() as StaticBody3D
	for id in body.get_shape_owners():
		if body.shape_owner_get_owner(id) == node and not body.is_shape_owner_disabled(id):
			for index in body.shape_owner_get_shape_count(id):
				_add_shape(body.shape_owner_get_shape(id, index), frame)


func _add_cells(grid: GridMap, frame: Transform3D) -> void:
	if not grid.mesh_library:
		return
	var cells := grid.get_used_cells()
	# They come in the order in which they were painted.
	cells.sort()
	for cell in cells:
		var basis := grid.get_cell_item_basis(cell) * grid.cell_scale
		var cell_frame := frame * Transform3D(basis, grid.map_to_local(cell))
		var shapes := grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for index in range(0, shapes.size(), 2):
			var shape: Shape3D = shapes[index]
			var offset: Transform3D = shapes[index + 1]
			_add_shape(shape, cell_frame * offset)


func _add_csg(csg: CSGShape3D, frame: Transform3D) -> void:
	if csg.get_parent() is CSGShape3D or not csg.use_collision:
		return
	if csg.get_meshes().is_empty():
		_builder.refuse("CSG has no shape until it has been in the tree for a frame")
	else:
		_add_shape(csg.bake_collision_shape(), frame)


func _add_shape(shape: Shape3D, frame: Transform3D) -> void:
	if shape is BoxShape3D:
		var size := (shape as BoxShape3D).size
		var box := AABB(-size / 2, size)
		_builder.add_hull(frame * PackedVector3Array(range(8).map(box.get_endpoint)))
	elif shape is ConvexPolygonShape3D:
		_builder.add_hull(frame * (shape as ConvexPolygonShape3D).points)
	elif shape is SphereShape3D:
		_builder.add_hull(frame * _capsule((shape as SphereShape3D).radius, 0))
	elif shape is CapsuleShape3D:
		var capsule := shape as CapsuleShape3D
		_builder.add_hull(frame * _capsule(capsule.radius, capsule.height / 2 - capsule.radius))
	elif shape is CylinderShape3D:
		var cylinder := shape as CylinderShape3D
		var ends := _rings(cylinder.radius, cylinder.height / 2, _CYLINDER_SEGMENTS)
		_builder.add_hull(frame * ends)
	elif shape is ConcavePolygonShape3D:
		_builder.add_triangles((shape as ConcavePolygonShape3D).get_faces(), frame)
	elif shape is HeightMapShape3D:
		var map := shape as HeightMapShape3D
		_builder.add_height_map(map.map_data, map.map_width, frame)
	else:
		_builder.refuse("a level cannot hold a %s; use a box" % shape.get_class())


static func _capsule(radius: float, half_length: float) -> PackedVector3Array:
	var points := _rings(0, half_length + radius, 1)
	for ring in _RINGS:
		var rise := ring * PI / 2 / _RINGS
		points += _rings(radius * cos(rise), half_length + radius * sin(rise), _SEGMENTS)
	return points


# One ring above the origin, and its twin below.
static func _rings(radius: float, height: float, segments: int) -> PackedVector3Array:
	var points := PackedVector3Array()
	for segment in segments:
		var way := Vector2.from_angle(segment * TAU / segments) * radius
		points.append_array([Vector3(way.x, height, way.y), Vector3(way.x, -height, way.y)])
	return points
