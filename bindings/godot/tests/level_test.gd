extends "suite.gd"
## Godot's own physics says where each shape is.

## Well clear of the shapes, so that no spawns need be found for them.
const START := Vector3(0, 100, 0)
const TURNED := Transform3D(Basis(Vector3(0.6, 0, 0.8), 0.7), Vector3(3, -2, 5))


func test_box_is_where_godot_has_it() -> void:
	await _compare(_scene(_box(Vector3(2, 3, 4)), TURNED), 0.002)


func test_convex_shape_is_where_godot_has_it() -> void:
	await _compare(_scene(_prism().create_convex_shape(), TURNED), 0.002)


func test_concave_shape_is_where_godot_has_it() -> void:
	await _compare(_scene(TorusMesh.new().create_trimesh_shape(), TURNED.scaled_local(Vector3.ONE * 2)), 0.002)


func test_sphere_is_within_4_percent_of_its_radius() -> void:
	var sphere := SphereShape3D.new()
	for radius: float in [1.0, 2.5]:
		sphere.radius = radius
		await _compare(_scene(sphere, TURNED), 0.04 * radius)


func test_capsule_is_within_4_percent_of_its_radius() -> void:
	var capsule := CapsuleShape3D.new()
	capsule.height = 4
	capsule.radius = 1
	await _compare(_scene(capsule, TURNED), 0.04)


func test_cylinder_is_where_godot_has_it() -> void:
	var cylinder := CylinderShape3D.new()
	cylinder.height = 3
	cylinder.radius = 1.5
	await _compare(_scene(cylinder, TURNED), 0.005)


func test_round_shapes_of_any_size_and_angle_fit_in_a_hull() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for trial in 60:
		var shape: Shape3D = [SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new()][trial % 3]
		var radius := 0.02 * pow(2000, random.randf())
		shape.set("radius", radius)
		shape.set("height", radius * random.randf_range(2, 4))
		var basis := Basis.from_euler(Vector3(random.randf(), random.randf(), random.randf()) * TAU)
		check(FairshotScene.to_level(_scene(shape, Transform3D(basis, Vector3.DOWN * 50))) != null)


func test_height_map_is_where_godot_has_it_upright_or_turned() -> void:
	var map := HeightMapShape3D.new()
	map.map_width = 9
	map.map_depth = 6
	# Each cell is flat, since the two engines cut a cell along different diagonals.
	var height := func(at: int) -> float: return 0.3 * sin(at % 9) + 0.2 * cos(floor(at / 9.0))
	map.map_data = PackedFloat32Array(range(9 * 6).map(height))
	await _compare(_scene(map, Transform3D(Basis() * 2, TURNED.origin)), 0.002)
	await _compare(_scene(map, TURNED), 0.002)


func test_height_that_is_not_a_number_is_a_hole() -> void:
	var map := HeightMapShape3D.new()
	map.map_width = 3
	map.map_data = [0, 0, NAN, 0, 0, 0]
	for frame: Transform3D in [Transform3D(), TURNED]:
		var level := FairshotScene.to_level(_scene(map, frame))
		check(not level.cast_ray(frame * Vector3(-0.5, 1, 0), frame * Vector3(-0.5, -1, 0)).is_empty())
		check(level.cast_ray(frame * Vector3(0.5, 1, 0), frame * Vector3(0.5, -1, 0)).is_empty())


func test_collision_polygon_is_where_godot_has_it() -> void:
	var polygon := CollisionPolygon3D.new()
	polygon.polygon = [Vector2(-2, -2), Vector2(2, -2), Vector2(2, 2), Vector2(0, 1), Vector2(-2, 2)]
	polygon.depth = 2
	polygon.margin = 0.001
	var scene := _scene(null, TURNED)
	scene.get_node("Body").add_child(polygon)
	await _compare(scene, 0.002)


func test_grid_map_is_where_godot_has_it() -> void:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [_box(Vector3(2, 1, 1.5)), Transform3D(Basis(), Vector3.UP / 3)])
	for index in 8:
		grid.set_cell_item(Vector3i(index & 1, index >> 1 & 1, index >> 2) - Vector3i.ONE, 0, index * 3)
	grid.transform = TURNED
	var scene := _scene(null, TURNED)
	scene.add_child(grid)
	await _compare(scene, 0.002)


func test_csg_is_refused_until_it_has_a_shape_and_is_then_where_godot_has_it() -> void:
	var wall := CSGBox3D.new()
	wall.name = "Wall"
	wall.size = Vector3(4, 4, 2)
	wall.use_collision = true
	wall.transform = TURNED
	var hole := CSGBox3D.new()
	hole.size = Vector3(1, 1, 3)
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	wall.add_child(hole)
	var scene := _scene(null, TURNED)
	scene.add_child(wall)
	refused(FairshotScene.to_level(scene), null, "Yard/Wall: CSG has no shape until")
	await _compare(scene, 0.002)


func test_only_enabled_shapes_of_static_bodies_stop_shots() -> void:
	var changes: Array[Callable] = [
		func(body: Node) -> void: body.get_node("Shape").set("disabled", true),
		func(body: Node) -> void: body.add_to_group(FairshotScene.IGNORE),
		func(body: Node) -> void: body.add_to_group(FairshotScene.FENCE),
	]
	for type: String in ["Area3D", "RigidBody3D", "AnimatableBody3D"]:
		changes.append(func(body: Node) -> void:
			var other: Node = ClassDB.instantiate(type)
			body.add_sibling(other)
			body.get_node("Shape").reparent(other))
	for change in changes:
		var scene := _scene(_box(Vector3.ONE), Transform3D())
		scene.set_meta("fairshot_material", "oak")
		same(FairshotScene.to_level(scene).cast_ray(Vector3.UP, Vector3.ZERO).material, "oak")
		change.call(scene.get_node("Body"))
		same(FairshotScene.to_level(scene).cast_ray(Vector3.UP, Vector3.ZERO), {})


func test_bad_scene_is_refused_with_the_name_of_the_node() -> void:
	var build := func(shape: Shape3D, at := Vector3.ZERO) -> FairshotLevel:
		return FairshotScene.to_level(_scene(shape, Transform3D(Basis(), at), false))
	refused(FairshotScene.to_level(null), null, "the scene is null")
	refused(build.call(WorldBoundaryShape3D.new()), null, "Yard/Body/Shape: a level cannot hold")
	refused(build.call(_box(Vector3(1, 0, 1))), null, "Yard/Body/Shape, a hull: it is flat")
	refused(build.call(_box(Vector3.ONE), Vector3(NAN, 0, 0)), null, "Shape: its size or its transform")
	refused(build.call(_box(Vector3.ONE), Vector3(20000, 0, 0)), null, "within 16384 m")
	refused(build.call(_box(Vector3.ONE * 9), START), null, "Yard/Start, a spawn: it puts a character inside")


# The body has half of the frame, and its shape the rest.
func _scene(shape: Shape3D, frame: Transform3D, in_tree := true) -> Node3D:
	var scene := Node3D.new()
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	var start := Marker3D.new()
	scene.name = "Yard"
	body.name = "Body"
	collider.name = "Shape"
	start.name = "Start"
	body.position = frame.origin
	collider.basis = frame.basis
	collider.shape = shape
	start.position = START
	start.add_to_group(FairshotScene.SPAWN)
	body.add_child(collider)
	scene.add_child(body)
	scene.add_child(start)
	if in_tree:
		var holder := Node.new()
		holder.add_child(scene)
		add_child(holder)
	else:
		tree_exiting.connect(scene.free)
	return scene


# Casts the same rays in both engines. Neither's hit may be further than `slack` off the other's
# surface, and only a ray that grazes may be missed by one of them.
func _compare(scene: Node3D, slack: float) -> void:
	for frame in 2:
		await get_tree().physics_frame
	var level := FairshotScene.to_level(scene)
	var space := scene.get_world_3d().direct_space_state
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var any := func() -> Vector3: return Vector3(random.randfn(), random.randfn(), random.randfn())
	var agreed := 0
	var differed := 0
	for ray in 400:
		var way: Vector3 = any.call()
		var aim: Vector3 = TURNED.origin + 0.6 * any.call()
		var from := aim + (way * Vector3(1, signf(way.y), 1) + Vector3.UP * 3).normalized() * 12
		var to := from.lerp(aim, 2)
		var theirs := space.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))
		var ours := level.cast_ray(from, to)
		if theirs and ours:
			var normal: Vector3 = theirs.normal
			var gap: Vector3 = ours.point - theirs.position
			if absf(normal.dot(gap)) <= slack:
				agreed += 1
				continue
		differed += int(not (theirs.is_empty() and ours.is_empty()))
	check(agreed > 100 and differed <= 400 * slack, "%d agreed, %d differed" % [agreed, differed])
	scene.free()


func _box(size: Vector3) -> BoxShape3D:
	var box := BoxShape3D.new()
	box.size = size
	return box


func _prism() -> PrismMesh:
	var prism := PrismMesh.new()
	prism.size = Vector3(3, 2, 4)
	return prism
