# A scene's parts: those that fill a cell in a TileMapLayer for each role, and the rest as shapes.
extends StaticBody2D


func _init(scene: Dictionary) -> void:
	for points in scene.walls.values():
		add_shape(points, false)
	var size := Vector2(scene.tile[0], scene.tile[1])
	var layers := {false: new_layer(size), true: new_layer(size)}
	for part in scene.parts:
		if scene.as_tile_map and part.cell != null and part.polygons[0].size() > 2:
			add_tile(layers[part.one_way], part, size)
		else:
			for points in part.polygons:
				add_shape(points, part.one_way)


func add_shape(points: Array, is_one_way: bool) -> void:
	var collider := CollisionShape2D.new()
	var corners := vectors(points, Vector2.ZERO)
	if corners.size() == 2:
		collider.shape = SegmentShape2D.new()
		collider.shape.a = corners[0]
		collider.shape.b = corners[1]
	else:
		collider.shape = ConvexPolygonShape2D.new()
		collider.shape.points = corners
	collider.one_way_collision = is_one_way
	add_child(collider)


func new_layer(size: Vector2) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = size
	layer.tile_set.add_physics_layer()
	layer.set_meta("sources", {})
	add_child(layer)
	return layer


func add_tile(layer: TileMapLayer, part: Dictionary, size: Vector2) -> void:
	var cell := Vector2(part.cell[0], part.cell[1])
	var centre := (cell + Vector2(0.5, 0.5)) * size
	var polygons: Array = part.polygons.map(func(points): return vectors(points, centre))
	var sources: Dictionary = layer.get_meta("sources")
	if polygons not in sources:
		var source := TileSetAtlasSource.new()
		source.texture = PlaceholderTexture2D.new()
		source.texture.size = size
		source.texture_region_size = size
		source.use_texture_padding = false
		source.create_tile(Vector2i.ZERO)
		sources[polygons] = layer.tile_set.add_source(source)
		var tile := source.get_tile_data(Vector2i.ZERO, 0)
		for index in polygons.size():
			tile.add_collision_polygon(0)
			tile.set_collision_polygon_points(0, index, polygons[index])
			tile.set_collision_polygon_one_way(0, index, part.one_way)
	layer.set_cell(cell, sources[polygons], Vector2i.ZERO)


static func vectors(points: Array, origin: Vector2) -> PackedVector2Array:
	return PackedVector2Array(points.map(func(at): return Vector2(at[0], at[1]) - origin))
