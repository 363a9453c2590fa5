#define _POSIX_C_SOURCE 200809L

#include <time.h>

#include "rig.h"

static double health(const Rig *rig, FsEntity player) {
  FsView view = fs_server_view(rig->server);
  return get(view, character(view, player), "Vitals.health").as.real;
}

static FsNotice next_notice(FsClient client, const char *name) {
  FsNotice notice = FS_INIT(FsNotice);
  do OK(fs_client_poll_notice(client, &notice));
  while (strcmp(notice.name, name) != 0);
  return notice;
}

static void pierce_glass(FsTurn turn, void *glass) {
  CHECK(argument(turn, "material").as.integer == *(uint32_t *)glass);
  OK(fs_turn_set_argument(turn, "response", fs_integer(FS_RESPONSE_CONTINUE)));
}

static void add_ten(FsTurn turn, void *user) {
  (void)user;
  CHECK(argument(turn, "zone").as.integer == FS_ZONE_HEAD);
  OK(fs_turn_set_argument(turn, "damage", fs_real(argument(turn, "damage").as.real + 10)));
}

static void halve(FsTurn turn, void *user) {
  (void)user;
  CHECK(argument(turn, "cause").as.integer == FS_CAUSE_SHOT);
  OK(fs_turn_set_argument(turn, "amount", fs_real(argument(turn, "amount").as.real / 2)));
}

static void weapon_from_toml_passes_through_each_hook(void) {
  uint32_t glass, shot;
  FsBuilder builder = yard();
  OK(fs_builder_set_surface(builder, FS_LAYER_SOLID, "glass"));
  OK(fs_builder_add_box(builder, VEC(0, 1, 0), VEC(0.01, 2, 2), UPRIGHT));
  FsLevel level = build(builder);
  OK(fs_level_material(level, "glass", &glass));
  FsGame game = deathmatch();
  OK(fs_game_set_weapons(game, "guns.toml", "[pistol]\ndamage = 20\nrate = 2\nmagazine = 7\n"));
  OK(fs_game_add_hooks(game, &FS_INIT(FsHooks, .user = &glass, .wall = pierce_glass,
                                      .hit = add_ten, .before_damage = halve)));
  Rig rig = start(game, level);
  FsClient client = rig.clients[0];
  OK(fs_client_fire(client, EAST, &shot));
  NONE(fs_client_fire(client, EAST, NULL));
  play(&rig, 32);
  NEAR(health(&rig, 2), 100 - (2 * 20 + 10) / 2);

  FsEntity own;
  FsHeldWeapon held;
  FsValue weapon;
  const char *name;
  OK(fs_client_viewpoint(client, &own));
  OK(fs_view_held_weapon(fs_client_view(client), own, &held));
  OK(fs_view_weapon_name(fs_client_view(client), held.weapon, &name));
  CHECK(held.loaded == 6 && strcmp(name, "pistol") == 0);
  OK(fs_client_reload(client));
  FsNotice fired = next_notice(client, "Fired");
  OK(fs_notice_get(&fired, "weapon", &weapon));
  CHECK(fired.status == FS_STATUS_PREDICTED && fired.source == own && fired.tick == shot);
  CHECK(weapon.type == FS_VALUE_INTEGER && weapon.as.integer == held.weapon);
  CHECK(next_notice(client, "Fired").status == FS_STATUS_CONFIRMED);
  finish(&rig);
}

static void rocket_is_drawn_in_flight(void) {
  FsGame game = deathmatch();
  OK(fs_game_set_loadout(game, (const char *[]){"rifle", "rocket"}, 2));
  Rig rig = start(game, build(yard()));
  OK(fs_client_switch_weapon(rig.clients[0], "rocket"));
  play(&rig, 40);
  OK(fs_client_fire(rig.clients[0], EAST, NULL));
  play(&rig, 4);
  FsProjectile rocket;
  size_t count;
  OK(fs_client_projectiles(rig.clients[0], &rocket, 1, &count));
  CHECK(count == 1 && rocket.owner == 1 && rocket.velocity.x > 39 && rocket.position.x > -4);
  finish(&rig);
}

static void jab(FsTurn turn, void *user) {
  (void)user;
  const char *command;
  FsEntity own = character(fs_turn_view(turn), (FsEntity)argument(turn, "player").as.integer);
  FsQuery reach = FS_INIT(FsQuery, .from = argument(turn, "eye").as.vector, .delta = {10, 0, 0},
                          .ignore = own);
  FsContact met = FS_INIT(FsContact);
  OK(fs_turn_command(turn, &command));
  OK(fs_turn_cast_as_seen(turn, &reach, &met));
  CHECK(strcmp(command, "Jab") == 0 && met.is_hitbox && met.zone == FS_ZONE_HEAD);
  OK(fs_turn_damage(turn, met.target, argument(turn, "force").as.real, own, 0));
}

static void aimed_command_hurts_what_its_player_saw(void) {
  FsGame game = deathmatch();
  OK(fs_game_add_command(game, "Jab"));
  OK(fs_game_add_message_field(game, FIELD("Jab.force", REAL)));
  OK(fs_game_add_hooks(game, &FS_INIT(FsHooks, .command = jab)));
  Rig rig = start(game, build(yard()));
  OK(fs_client_send(rig.clients[0], "Jab", &(FsNamedValue){"force", fs_real(12)}, 1, &EAST, NULL));
  play(&rig, 16);
  NEAR(health(&rig, 2), 88);
  finish(&rig);
}

static void furnish(FsTurn turn, void *user) {
  (void)user;
  FsEntity mine, ball;
  OK(fs_turn_spawn(turn, "mine", 0, &mine));
  NONE(fs_turn_spawn(turn, "mine", 0, NULL));
  OK(fs_turn_teleport(turn, mine, VEC(0, 1, 9), 0));
  OK(fs_turn_place(turn, "ball", 0, VEC(0, 0.5, -9), UPRIGHT, &ball));
  OK(fs_turn_impulse(turn, ball, VEC(50, 0, 0), VEC(0, 0.5, -9)));
}

static void server_command_creates_a_target_and_a_body(void) {
  FsGame game = deathmatch();
  FsHitboxDef shell = FS_INIT(FsHitboxDef, .shape = FS_SHAPE_CAPSULE, .zone = FS_ZONE_LIMB,
                              .radius = 0.25, .height = 2, .centre = {0, 1, 0});
  FsModelDef ball = FS_INIT(FsModelDef, .shape = FS_SHAPE_SPHERE, .radius = 0.5, .mass = 10);
  OK(fs_game_add_kind(game, "mine", FS_BASE_PLACED, 1));
  OK(fs_game_add_hitbox(game, "mine", &shell));
  OK(fs_game_add_kind(game, "ball", FS_BASE_BODY, 0));
  OK(fs_game_add_model(game, &ball, NULL));
  OK(fs_game_add_command(game, "Furnish"));
  OK(fs_game_add_hooks(game, &FS_INIT(FsHooks, .server_command = furnish)));
  Rig rig = start(game, build(yard()));
  OK(fs_server_send(rig.server, "Furnish", NULL, 0));
  play(&rig, 32);

  FsView view = fs_server_view(rig.server);
  FsContact met = FS_INIT(FsContact);
  const char *kind;
  OK(fs_view_cast(view, &FS_INIT(FsQuery, .from = {0, 9, 9}, .delta = {0, -9, 0}), &met));
  OK(fs_view_kind(view, met.target, &kind));
  CHECK(strcmp(kind, "mine") == 0 && met.zone == FS_ZONE_LIMB);
  NEAR(met.point.y, 3);
  NONE(fs_view_kind(view, 99, &kind));
  FsEntity body;
  FsPose pose;
  OK(fs_view_entities(view, "ball", &body, 1, &(size_t){0}));
  OK(fs_view_pose(view, body, &pose));
  CHECK(pose.position.x > 1);
  finish(&rig);
}

static void count_in_itself(FsTurn turn, void *calls) {
  OK(fs_turn_set(turn, FS_MATCH, "Tally.calls", fs_integer(++*(int *)calls)));
}

static void hook_that_keeps_a_counter_fails_verification(void) {
  int calls = 0;
  FsGame game = deathmatch();
  FsLevel level;
  FsServer server;
  OK(fs_level_arena(&level));
  OK(fs_game_add_field(game, "match", FIELD("Tally.calls", INTEGER)));
  OK(fs_game_add_hooks(game, &FS_INIT(FsHooks, .user = &calls, .end_tick = count_in_itself)));
  OK(fs_server_create(game, level, 1, &server));
  OK(fs_server_verify(server, 10));
  FsResult first = fs_server_update(server, 0, NULL);
  FAILS(MISMATCH, first < 0 ? first : fs_server_update(server, 0.1, NULL));
  SAYS("Tally.calls");
  OK(fs_server_destroy(server));
  OK(fs_level_destroy(level));
  OK(fs_game_destroy(game));
}

static void client_is_seated_over_udp(void) {
  FsGame game = deathmatch();
  FsLevel level = build(yard());
  FsServer server;
  FsClient client;
  FsEntity own = 0;
  uint16_t port;
  char address[32];
  OK(fs_server_listen(game, level, 2, "127.0.0.1:0", NULL, &server));
  OK(fs_server_port(server, &port));
  sprintf(address, "127.0.0.1:%d", port);
  OK(fs_client_connect_open(game, level, address, 7, "Zo\xc3\xab", &client));
  FAILS(ORDER, fs_server_join(server, &own));
  for (double now = 0; own == 0; now += 0.01) {
    CHECK(now < 30);
    OK(fs_server_update(server, now, NULL));
    OK(fs_client_update(client, now, &FS_INIT(FsControls)));
    OK(fs_client_viewpoint(client, &own));
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  }
  FsNotice seated = FS_INIT(FsNotice);
  do OK(fs_server_poll_notice(server, &seated));
  while (seated.status != FS_STATUS_LOCAL);
  OK(fs_client_destroy(client));
  OK(fs_server_destroy(server));
  CHECK(seated.source == 1 && strcmp(seated.text, "Zo\xc3\xab") == 0);
  OK(fs_level_destroy(level));
  OK(fs_game_destroy(game));
}

void test_matches(void) {
  weapon_from_toml_passes_through_each_hook();
  rocket_is_drawn_in_flight();
  aimed_command_hurts_what_its_player_saw();
  server_command_creates_a_target_and_a_body();
  hook_that_keeps_a_counter_fails_verification();
  client_is_seated_over_udp();
}
