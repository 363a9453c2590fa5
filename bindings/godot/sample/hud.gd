extends Control
## The sights, health, the dash's cooldown, ammunition and the score.

const KEYS := "WASD move    Space jump    E dash    1 2 weapons    R reload    Esc frees the mouse"
const MARGIN := 28.0
const BAR := Vector2(220, 10)

@export var client: FairshotClient

var _news := "Connecting"
var _marker_until := 0.0


func _ready() -> void:
	client.hit_sighted.connect(_mark_hit.unbind(3))
	client.ended.connect(func(why: String) -> void: _news = why)


func _process(_delta: float) -> void:
	queue_redraw()


func _mark_hit() -> void:
	_marker_until = FairshotPeer.seconds() + 0.15


func _draw() -> void:
	var me := client.character() if client.is_running() else 0
	if not me:
		_write(_news, Vector2(0, size.y / 2), 28, HORIZONTAL_ALIGNMENT_CENTER)
		return
	var world := client.world
	var health: float = world.get_field(me, "Vitals.health")
	var weapon := world.held_weapon(me)
	var bottom := size.y - MARGIN
	if health <= 0:
		draw_rect(Rect2(Vector2.ZERO, size), Color(0.4, 0, 0, 0.4))
	_draw_sights()
	_draw_bar("Health", health / 100, bottom, Color(0.45, 0.85, 0.5))
	_draw_bar("Dash", 1 - world.time_left(me, "Dash.cooldown") / 2, bottom - 44, Color(0.4, 0.75, 1))
	if weapon:
		_write("%s  %d" % [weapon.name, weapon.loaded], Vector2(0, bottom), 28, HORIZONTAL_ALIGNMENT_RIGHT)
	_write(KEYS, Vector2(0, MARGIN + 8), 15, HORIZONTAL_ALIGNMENT_LEFT)
	var line := MARGIN + 8
	for player in world.entities("player"):
		var who := "You" if player == client.player() else "Player %d" % player
		var score := "%s   %d" % [who, world.get_field(player, "Score.frags")]
		_write(score, Vector2(0, line), 17, HORIZONTAL_ALIGNMENT_RIGHT)
		line += 24


func _draw_sights() -> void:
	for quarter in 4:
		var way := Vector2.from_angle(quarter * PI / 2)
		draw_line(size / 2 + way * 5, size / 2 + way * 12, Color.WHITE, 2)
		if FairshotPeer.seconds() < _marker_until:
			way = way.rotated(PI / 4)
			draw_line(size / 2 + way * 12, size / 2 + way * 22, Color(1, 0.3, 0.25), 3)


func _draw_bar(title: String, share: float, y: float, colour: Color) -> void:
	var corner := Vector2(MARGIN, y - BAR.y)
	_write(title, Vector2(0, corner.y - 7), 16, HORIZONTAL_ALIGNMENT_LEFT)
	draw_rect(Rect2(corner, BAR), Color(0, 0, 0, 0.45))
	draw_rect(Rect2(corner, BAR * Vector2(clampf(share, 0, 1), 1)), colour)


func _write(text: String, at: Vector2, points: int, alignment: HorizontalAlignment) -> void:
	var font := get_theme_default_font()
	var width := size.x - 2 * MARGIN
	at.x += MARGIN
	draw_string_outline(font, at, text, alignment, width, points, 4, Color(0, 0, 0, 0.6))
	draw_string(font, at, text, alignment, width, points)
