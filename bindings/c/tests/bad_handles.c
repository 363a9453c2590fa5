// Every function that takes a handle is given a null, a destroyed and a wrong-typed one.

#include "rig.h"

#define STALE(call) FAILS(STALE, call)

static FsValue value;
static FsEntity entity;
static FsVec3 vector;
static const char *name;
static uint8_t bytes[FS_MAX_PACKET];
static uint32_t number;
static uint64_t wide;
static size_t count;
static double real;
static bool flag;

static void builder_is_refused(FsBuilder it) {
  FsLevel level;
  STALE(fs_builder_set_surface(it, FS_LAYER_SOLID, NULL));
  STALE(fs_builder_add_box(it, ORIGIN, ONE, UPRIGHT));
  STALE(fs_builder_add_hull(it, &ONE, 1));
  STALE(fs_builder_add_mesh(it, NULL, 0, NULL, 0));
  STALE(fs_builder_add_terrain(it, ORIGIN, ONE, (uint16_t[4]){0}, 4, 2));
  STALE(fs_builder_add_spawn(it, ORIGIN, 0));
  STALE(fs_builder_build(it, &level));
  STALE(fs_builder_destroy(it));
}

static void pair_is_refused(FsGame game, FsLevel level) {
  FsServer server;
  FsClient client;
  STALE(fs_server_create(game, level, 1, &server));
  STALE(fs_server_listen(game, level, 1, "127.0.0.1:0", NULL, &server));
  STALE(fs_client_create(game, level, &client));
  STALE(fs_client_connect(game, level, "", &client));
  STALE(fs_client_connect_open(game, level, "", 1, "", &client));
}

static void level_is_refused(FsLevel it) {
  FsGame game = deathmatch();
  pair_is_refused(game, it);
  OK(fs_game_destroy(game));
  STALE(fs_level_spawns(it, NULL, 0, &count));
  STALE(fs_level_material(it, "", &number));
  STALE(fs_level_destroy(it));
}

static void game_is_refused(FsGame it) {
  FsLevel level = build(yard());
  pair_is_refused(it, level);
  OK(fs_level_destroy(level));
  STALE(fs_game_set(it, "tick_rate", fs_integer(60)));
  STALE(fs_game_set_weapons(it, "", ""));
  STALE(fs_game_add_deathmatch(it));
  STALE(fs_game_set_loadout(it, NULL, 0));
  STALE(fs_game_add_kind(it, "mine", FS_BASE_PLAIN, 0));
  STALE(fs_game_add_field(it, "player", FIELD("A.b", FLAG)));
  STALE(fs_game_add_input(it, FIELD("A.b", FLAG)));
  STALE(fs_game_add_event(it, "A", FS_AUDIENCE_ALL));
  STALE(fs_game_add_command(it, "A"));
  STALE(fs_game_add_message_field(it, FIELD("A.b", FLAG)));
  STALE(fs_game_add_hooks(it, &FS_INIT(FsHooks)));
  STALE(fs_game_add_model(it, &FS_INIT(FsModelDef, .shape = FS_SHAPE_CAR), NULL));
  STALE(fs_game_add_hitbox(it, "mine", &FS_INIT(FsHitboxDef)));
  STALE(fs_game_depend_on(it, ""));
  STALE(fs_game_fingerprint(it, &wide));
  STALE(fs_game_destroy(it));
}

static void view_is_refused(FsView it) {
  STALE(fs_view_tick(it, &number));
  STALE(fs_view_hash(it, &wide));
  STALE(fs_view_entities(it, NULL, NULL, 0, &count));
  STALE(fs_view_kind(it, 1, &name));
  STALE(fs_view_owner(it, 1, &entity));
  STALE(fs_view_get(it, 1, "Player.team", &value));
  STALE(fs_view_time_left(it, 1, "A.b", &real));
  STALE(fs_view_pose(it, 1, &(FsPose){ORIGIN, UPRIGHT}));
  STALE(fs_view_eye(it, 1, &vector));
  STALE(fs_view_held_weapon(it, 1, &(FsHeldWeapon){0}));
  STALE(fs_view_weapon_name(it, 0, &name));
  STALE(fs_view_cast(it, &FS_INIT(FsQuery), &FS_INIT(FsContact)));
}

static void server_is_refused(FsServer it) {
  view_is_refused(fs_server_view(it));
  STALE(fs_server_port(it, &(uint16_t){0}));
  STALE(fs_server_verify(it, 1));
  STALE(fs_server_update(it, 9, NULL));
  STALE(fs_server_send(it, "A", NULL, 0));
  STALE(fs_server_join(it, &entity));
  STALE(fs_server_leave(it, 1));
  STALE(fs_server_handle_packet(it, 9, 1, bytes, 1));
  STALE(fs_server_poll_packet(it, &entity, bytes, sizeof bytes, &count));
  STALE(fs_server_poll_notice(it, &FS_INIT(FsNotice)));
  STALE(fs_server_destroy(it));
}

static void client_is_refused(FsClient it) {
  view_is_refused(fs_client_view(it));
  STALE(fs_client_update(it, 9, &FS_INIT(FsControls)));
  STALE(fs_client_set_input(it, "A.b", fs_flag(true)));
  STALE(fs_client_fire(it, EAST, NULL));
  STALE(fs_client_draw_weapon(it));
  STALE(fs_client_reload(it));
  STALE(fs_client_switch_weapon(it, "rifle"));
  STALE(fs_client_send(it, "A", NULL, 0, NULL, NULL));
  STALE(fs_client_player(it, &entity));
  STALE(fs_client_viewpoint(it, &entity));
  STALE(fs_client_corrections(it, &wide));
  STALE(fs_client_projectiles(it, NULL, 0, &count));
  STALE(fs_client_handle_packet(it, 9, bytes, 1));
  STALE(fs_client_poll_packet(it, 9, bytes, sizeof bytes, &count));
  STALE(fs_client_poll_notice(it, &FS_INIT(FsNotice)));
  STALE(fs_client_destroy(it));
}

static void turn_is_refused(FsTurn it) {
  view_is_refused(fs_turn_view(it));
  STALE(fs_turn_argument(it, "player", &value));
  STALE(fs_turn_set_argument(it, "amount", fs_real(1)));
  STALE(fs_turn_command(it, &name));
  STALE(fs_turn_input(it, 1, "A.b", &value));
  STALE(fs_turn_is_server(it, &flag));
  STALE(fs_turn_is_certain(it, 1, &flag));
  STALE(fs_turn_roll(it, 1, 0, &real));
  STALE(fs_turn_cast_as_seen(it, &FS_INIT(FsQuery), &FS_INIT(FsContact)));
  STALE(fs_turn_set(it, 1, "Player.team", fs_integer(1)));
  STALE(fs_turn_start_timer(it, 1, "A.b", 1));
  STALE(fs_turn_emit(it, 1, "Killed", NULL, 0));
  STALE(fs_turn_spawn(it, "character", 0, NULL));
  STALE(fs_turn_place(it, "crate", 0, ORIGIN, UPRIGHT, NULL));
  STALE(fs_turn_despawn(it, 1));
  STALE(fs_turn_attach(it, 1, 0));
  STALE(fs_turn_teleport(it, 1, ORIGIN, 0));
  STALE(fs_turn_respawn(it, 1, ORIGIN, 0));
  STALE(fs_turn_arm(it, 1, NULL, 0));
  STALE(fs_turn_fire(it, 1, "rifle", ORIGIN, EAST));
  STALE(fs_turn_blast(it, 1, "rocket", ORIGIN));
  STALE(fs_turn_damage(it, 1, 1, 0, 0));
  STALE(fs_turn_impulse(it, 1, ONE, ORIGIN));
  STALE(fs_turn_move_and_slide(it, ONE, NULL));
  STALE(fs_turn_release_motor(it));
  STALE(fs_turn_reveal(it, 1, true));
}

enum { BUILDER, LEVEL, GAME, SERVER, CLIENT, TURN, TYPES };

static void refused_as_all_but(int spared, uint64_t id) {
  if (spared != BUILDER) builder_is_refused((FsBuilder){id});
  if (spared != LEVEL) level_is_refused((FsLevel){id});
  if (spared != GAME) game_is_refused((FsGame){id});
  if (spared != SERVER) server_is_refused((FsServer){id});
  if (spared != CLIENT) client_is_refused((FsClient){id});
  if (spared != TURN) turn_is_refused((FsTurn){id});
  if (spared < SERVER || spared == TYPES) view_is_refused((FsView){id});
}

static void keep_turn(FsTurn turn, void *kept) {
  turn_is_refused(*(FsTurn *)kept);
  *(FsTurn *)kept = turn;
}

void test_bad_handles(void) {
  FsTurn turn = {0};
  FsBuilder builder = yard();
  FsLevel level = build(yard());
  FsGame game = deathmatch(), played = deathmatch();
  OK(fs_game_add_hooks(played, &FS_INIT(FsHooks, .user = &turn, .joined = keep_turn)));
  Rig rig = start(played, build(yard())), untouched = start(deathmatch(), build(yard()));
  uint64_t ids[TYPES] = {builder.id, level.id, game.id, rig.server.id, rig.clients[0].id, turn.id};
  CHECK(turn.id != 0);

  refused_as_all_but(TYPES, 0);
  refused_as_all_but(TYPES, UINT64_MAX);
  for (int type = 0; type < TYPES; type++) refused_as_all_but(type, ids[type]);

  play(&rig, 16);
  play(&untouched, 16);
  CHECK(finish(&rig) == finish(&untouched));
  OK(fs_builder_destroy(builder));
  OK(fs_level_destroy(level));
  OK(fs_game_destroy(game));

  // New objects do not bring old handles back to life.
  Rig later = start(deathmatch(), build(yard()));
  for (int type = 0; type < TYPES; type++) refused_as_all_but(TYPES, ids[type]);
  finish(&later);
}
