// Null pointers, bad text, numbers that are not finite, unknown enums and wrong sizes.

#include "rig.h"

#define BAD(call) FAILS(ARGUMENT, call)
#define EACH(type, it, all) for (type const *it = all; it < all + sizeof all / sizeof *all; it++)

static const char *const BAD_TEXTS[] = {NULL, "caf\xe9"};
static const double BAD_NUMBERS[] = {NAN, INFINITY, -INFINITY, 1e300};

static FsValue value;
static uint8_t bytes[FS_MAX_PACKET];
static size_t count;

static FsLevel level_after_bad_calls(void) {
  FsBuilder it = yard();
  FsLevel level;
  BAD(fs_builder_create(NULL));
  BAD(fs_builder_build(it, NULL));
  BAD(fs_builder_add_hull(it, NULL, 4));
  BAD(fs_builder_add_hull(it, &ONE, SIZE_MAX));
  BAD(fs_builder_add_mesh(it, NULL, 1, (uint32_t[3]){0}, 3));
  BAD(fs_builder_add_mesh(it, &ONE, 1, NULL, 3));
  BAD(fs_builder_add_mesh(it, &ONE, 1, (uint32_t[3]){0, 0, 1}, 3));
  BAD(fs_builder_add_mesh(it, &ONE, 1, (uint32_t[3]){0}, 2));
  BAD(fs_builder_add_terrain(it, ORIGIN, ONE, NULL, 4, 2));
  BAD(fs_builder_add_terrain(it, ORIGIN, ONE, (uint16_t[4]){0}, 4, 0));
  BAD(fs_builder_add_box(it, ORIGIN, VEC(1, -1, 1), UPRIGHT));
  BAD(fs_builder_set_surface(it, 8, NULL));
  BAD(fs_builder_set_surface(it, 0, BAD_TEXTS[1]));
  SAYS("material is not UTF-8");
  EACH(double, bad, BAD_NUMBERS) {
    BAD(fs_builder_add_box(it, VEC(0, *bad, 0), ONE, UPRIGHT));
    BAD(fs_builder_add_box(it, ORIGIN, VEC(1, *bad, 1), UPRIGHT));
    BAD(fs_builder_add_box(it, ORIGIN, ONE, (FsQuat){0, *bad, 0, 1}));
    BAD(fs_builder_add_hull(it, &VEC(*bad, 0, 0), 1));
    BAD(fs_builder_add_mesh(it, &VEC(*bad, 0, 0), 1, NULL, 0));
    BAD(fs_builder_add_terrain(it, ORIGIN, VEC(1, *bad, 1), (uint16_t[4]){0}, 4, 2));
    BAD(fs_builder_add_spawn(it, ORIGIN, *bad));
  }
  EACH(char const *, bad, BAD_TEXTS) {
    BAD(fs_level_load(*bad, &level));
    BAD(fs_level_from_bytes(*bad, bytes, 1, &level));
  }
  BAD(fs_level_from_bytes("a.map", NULL, 1, &level));
  BAD(fs_level_arena(NULL));
  SAYS("level is a null pointer");
  level = build(it);
  BAD(fs_level_spawns(level, NULL, 1, &count));
  BAD(fs_level_spawns(level, NULL, 0, NULL));
  BAD(fs_level_material(level, NULL, &(uint32_t){0}));
  return level;
}

static void bad_declarations_change_nothing(FsGame it) {
  uint64_t before, after;
  OK(fs_game_fingerprint(it, &before));
  BAD(fs_game_create(NULL));
  BAD(fs_game_fingerprint(it, NULL));
  BAD(fs_game_add_field(it, "player", NULL));
  BAD(fs_game_add_input(it, NULL));
  BAD(fs_game_add_message_field(it, NULL));
  BAD(fs_game_add_hooks(it, NULL));
  BAD(fs_game_add_model(it, NULL, NULL));
  BAD(fs_game_add_hitbox(it, "mine", NULL));
  BAD(fs_game_set_loadout(it, NULL, 1));
  EACH(char const *, bad, BAD_TEXTS) {
    BAD(fs_game_set(it, *bad, fs_integer(30)));
    BAD(fs_game_set_weapons(it, *bad, ""));
    BAD(fs_game_set_weapons(it, "weapons.toml", *bad));
    BAD(fs_game_set_loadout(it, bad, 1));
    BAD(fs_game_add_kind(it, *bad, FS_BASE_PLAIN, 0));
    BAD(fs_game_add_field(it, *bad, FIELD("A.b", FLAG)));
    BAD(fs_game_add_input(it, FIELD(*bad, FLAG)));
    BAD(fs_game_add_event(it, *bad, FS_AUDIENCE_ALL));
    BAD(fs_game_add_command(it, *bad));
    BAD(fs_game_depend_on(it, *bad));
  }
  EACH(double, bad, BAD_NUMBERS) {
    FsModelDef ball = FS_INIT(FsModelDef, .shape = FS_SHAPE_SPHERE, .radius = 1, .mass = *bad);
    BAD(fs_game_add_model(it, &ball, NULL));
    ball.mass = 1, ball.restitution = *bad;
    BAD(fs_game_add_model(it, &ball, NULL));
    FsHitboxDef head = FS_INIT(FsHitboxDef, .shape = FS_SHAPE_SPHERE, .radius = *bad);
    BAD(fs_game_add_hitbox(it, "mine", &head));
    FsFieldDef field = FS_INIT(FsFieldDef, .name = "A.b", .type = FS_FIELD_REAL, .step = *bad);
    BAD(fs_game_add_input(it, &field));
    BAD(fs_game_set(it, "profile.mass", fs_real(*bad)));
  }
  BAD(fs_game_add_kind(it, "mine", (FsBase)6, 0));
  SAYS("6 is no FsBase");
  BAD(fs_game_add_event(it, "A", (FsAudience)-1));
  BAD(fs_game_add_input(it, &FS_INIT(FsFieldDef, .name = "A.b")));
  BAD(fs_game_add_model(it, &FS_INIT(FsModelDef), NULL));
  BAD(fs_game_add_hitbox(it, "mine", &FS_INIT(FsHitboxDef, .shape = FS_SHAPE_CAR)));
  BAD(fs_game_set(it, "tick_rate", (FsValue){0}));
  FAILS(FILE, fs_game_set_weapons(it, "guns.toml", "[pistol]\ndamage = -3\nrate = 1\n"));
  SAYS("guns.toml:2");
  OK(fs_game_fingerprint(it, &after));
  CHECK(before == after);
}

static void bad_reads_are_refused(FsView it) {
  FsEntity own = character(it, 1);
  BAD(fs_view_tick(it, NULL));
  BAD(fs_view_hash(it, NULL));
  BAD(fs_view_entities(it, NULL, NULL, 1, &count));
  BAD(fs_view_entities(it, NULL, NULL, 0, NULL));
  BAD(fs_view_entities(it, BAD_TEXTS[1], NULL, 0, &count));
  BAD(fs_view_kind(it, own, NULL));
  BAD(fs_view_owner(it, own, NULL));
  BAD(fs_view_get(it, own, "Vitals.health", NULL));
  BAD(fs_view_time_left(it, own, "A.b", NULL));
  BAD(fs_view_pose(it, own, NULL));
  BAD(fs_view_eye(it, own, NULL));
  BAD(fs_view_held_weapon(it, own, NULL));
  BAD(fs_view_weapon_name(it, 0, NULL));
  BAD(fs_view_cast(it, NULL, &FS_INIT(FsContact)));
  BAD(fs_view_cast(it, &FS_INIT(FsQuery), NULL));
  EACH(char const *, bad, BAD_TEXTS) BAD(fs_view_get(it, own, *bad, &value));
  EACH(double, bad, BAD_NUMBERS)
    BAD(fs_view_cast(it, &FS_INIT(FsQuery, .delta = {*bad, 0, 0}), &FS_INIT(FsContact)));
  FAILS(UNKNOWN, fs_view_get(it, own, "Vitals.helth", &value));
  SAYS("Vitals.health");
}

static void make_only_bad_calls(FsTurn it, void *user) {
  (void)user;
  FsEntity own = character(fs_turn_view(it), 1);
  bad_reads_are_refused(fs_turn_view(it));
  BAD(fs_turn_argument(it, "player", NULL));
  BAD(fs_turn_command(it, NULL));
  BAD(fs_turn_input(it, 1, "Controls.jump", NULL));
  BAD(fs_turn_is_server(it, NULL));
  BAD(fs_turn_is_certain(it, own, NULL));
  BAD(fs_turn_roll(it, own, 0, NULL));
  BAD(fs_turn_cast_as_seen(it, NULL, NULL));
  BAD(fs_turn_emit(it, own, "Killed", NULL, 1));
  BAD(fs_turn_arm(it, own, NULL, 1));
  EACH(char const *, bad, BAD_TEXTS) {
    BAD(fs_turn_argument(it, *bad, &value));
    BAD(fs_turn_set_argument(it, *bad, fs_real(1)));
    BAD(fs_turn_input(it, 1, *bad, &value));
    BAD(fs_turn_set(it, own, *bad, fs_real(1)));
    BAD(fs_turn_start_timer(it, own, *bad, 1));
    BAD(fs_turn_emit(it, own, *bad, NULL, 0));
    BAD(fs_turn_emit(it, own, "Killed", &(FsNamedValue){*bad, fs_integer(1)}, 1));
    BAD(fs_turn_spawn(it, *bad, 0, NULL));
    BAD(fs_turn_place(it, *bad, 0, ORIGIN, UPRIGHT, NULL));
    BAD(fs_turn_arm(it, own, bad, 1));
    BAD(fs_turn_fire(it, own, *bad, ORIGIN, EAST));
    BAD(fs_turn_blast(it, own, *bad, ORIGIN));
  }
  EACH(double, bad, BAD_NUMBERS) {
    FsVec3 vector = {0, *bad, 0};
    BAD(fs_turn_set(it, own, "Vitals.health", fs_real(*bad)));
    BAD(fs_turn_set(it, own, "Character.velocity", fs_vector(vector)));
    BAD(fs_turn_set(it, own, "Transform.rotation", fs_rotation((FsQuat){*bad, 0, 0, 1})));
    BAD(fs_turn_set(it, own, "Controls.aim", fs_aim((FsAim){0, *bad})));
    BAD(fs_turn_start_timer(it, own, "Vitals.respawn_at", *bad));
    BAD(fs_turn_place(it, "character", 0, vector, UPRIGHT, NULL));
    BAD(fs_turn_teleport(it, own, vector, 0));
    BAD(fs_turn_respawn(it, own, ORIGIN, *bad));
    BAD(fs_turn_fire(it, own, "rifle", ORIGIN, (FsAim){*bad, 0}));
    BAD(fs_turn_blast(it, own, "rocket", vector));
    BAD(fs_turn_damage(it, own, *bad, 0, 0));
    BAD(fs_turn_impulse(it, own, vector, ORIGIN));
    BAD(fs_turn_move_and_slide(it, vector, NULL));
  }
}

static void bad_calls_between_frames(FsServer server, FsClient client, double now) {
  FsEntity player;
  bad_reads_are_refused(fs_server_view(server));
  bad_reads_are_refused(fs_client_view(client));
  BAD(fs_server_port(server, NULL));
  BAD(fs_server_join(server, NULL));
  BAD(fs_server_handle_packet(server, now, 1, NULL, 1));
  BAD(fs_server_poll_packet(server, NULL, bytes, sizeof bytes, &count));
  BAD(fs_server_poll_packet(server, &player, NULL, sizeof bytes, &count));
  BAD(fs_server_poll_packet(server, &player, bytes, sizeof bytes - 1, &count));
  BAD(fs_server_poll_packet(server, &player, bytes, sizeof bytes, NULL));
  BAD(fs_server_poll_notice(server, NULL));
  BAD(fs_client_update(client, now + 9, NULL));
  BAD(fs_client_player(client, NULL));
  BAD(fs_client_viewpoint(client, NULL));
  BAD(fs_client_corrections(client, NULL));
  BAD(fs_client_projectiles(client, NULL, 1, &count));
  BAD(fs_client_handle_packet(client, now, NULL, 1));
  BAD(fs_client_poll_packet(client, now + 9, NULL, sizeof bytes, &count));
  BAD(fs_client_poll_notice(client, NULL));
  BAD(fs_notice_get(NULL, "by", &value));
  FAILS(NETWORK, fs_server_handle_packet(server, now + 9, 1, NULL, 0));
  FAILS(NETWORK, fs_client_handle_packet(client, now + 9, NULL, 0));
  EACH(char const *, bad, BAD_TEXTS) {
    BAD(fs_server_send(server, *bad, NULL, 0));
    BAD(fs_client_send(client, *bad, NULL, 0, NULL, NULL));
    BAD(fs_client_set_input(client, *bad, fs_flag(true)));
    BAD(fs_client_switch_weapon(client, *bad));
  }
  EACH(double, bad, BAD_NUMBERS) {
    BAD(fs_server_update(server, *bad, NULL));
    BAD(fs_server_handle_packet(server, *bad, 1, bytes, 1));
    BAD(fs_client_update(client, *bad, &FS_INIT(FsControls)));
    BAD(fs_client_update(client, now + 9, &FS_INIT(FsControls, .forward = 1, .right = *bad)));
    BAD(fs_client_poll_packet(client, *bad, bytes, sizeof bytes, &count));
    BAD(fs_client_fire(client, (FsAim){*bad, 0}, NULL));
    BAD(fs_client_send(client, "A", NULL, 0, &(FsAim){*bad, 0}, NULL));
  }
}

static void nothing_is_created_from_bad_arguments(FsGame game, FsLevel level) {
  FsServer server = {0};
  FsClient client = {0};
  BAD(fs_server_create(game, level, 2, NULL));
  BAD(fs_server_create(game, level, 0, &server));
  BAD(fs_server_listen(game, level, 2, "127.0.0.1:0", NULL, NULL));
  BAD(fs_client_create(game, level, NULL));
  EACH(char const *, bad, BAD_TEXTS) {
    BAD(fs_server_listen(game, level, 2, *bad, NULL, &server));
    BAD(fs_client_connect(game, level, *bad, &client));
    BAD(fs_client_connect_open(game, level, *bad, 1, "", &client));
  }
  FAILS(NETWORK, fs_server_listen(game, level, 2, "127.0.0.1:0", "no key", &server));
  FAILS(NETWORK, fs_client_connect(game, level, "no token", &client));
  CHECK(server.id == 0 && client.id == 0);
}

// The copies are on the heap, so that valgrind sees any access past their ends.
static void shorter_structs_are_accepted_and_longer_ones_refused(FsView view) {
  FsQuery whole = FS_INIT(FsQuery, .from = {0, 2, 0}, .delta = {0, -4, 0});
  whole.size = offsetof(FsQuery, radius);
  FsQuery *query = memcpy(malloc(whole.size), &whole, whole.size);
  size_t size = offsetof(FsContact, distance);
  FsContact *contact = memcpy(malloc(size), &size, sizeof size), copy;
  OK(fs_view_cast(view, query, contact));
  memcpy(&copy, contact, size);
  CHECK(copy.size == size && copy.normal.y == 1);

  const size_t bad_sizes[] = {0, 12, sizeof(FsContact) + 8};
  EACH(size_t, bad, bad_sizes) {
    whole.size = copy.size = *bad;
    BAD(fs_view_cast(view, &whole, contact));
    BAD(fs_view_cast(view, query, &copy));
    SAYS("contact->size");
  }
  free(query);
  free(contact);
}

void test_bad_arguments(void) {
  FsGame game = deathmatch();
  FsLevel level = level_after_bad_calls();
  bad_declarations_change_nothing(game);
  nothing_is_created_from_bad_arguments(game, level);
  OK(fs_game_add_hooks(game, &FS_INIT(FsHooks, .joined = make_only_bad_calls)));

  Rig rig = start(game, level), untouched = start(deathmatch(), build(yard()));
  bad_calls_between_frames(rig.server, rig.clients[0], now(&rig));
  shorter_structs_are_accepted_and_longer_ones_refused(fs_server_view(rig.server));
  play(&rig, 16);
  play(&untouched, 16);
  CHECK(finish(&rig) == finish(&untouched));
}
