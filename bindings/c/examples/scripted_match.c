// The scripted match. For eight seconds, over a link of 200 ms, one player runs and dashes into a
// crate and a wall, and the other shoots at them. It prints the hash of the server's last state,
// which is the same from Rust, C, C# and Godot.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "fairshot.h"

enum { FRAME_RATE = 128, FRAMES = 8 * FRAME_RATE, DELAY_FRAMES = 13, PLAYERS = 2, DASHING = 1 };

static const FsQuat UPRIGHT = {0, 0, 0, 1};

// Ends the program on an error, and otherwise says whether there was something to give.
static bool ok(FsResult result) {
  if (result < 0) {
    fprintf(stderr, "error: %s\n", fs_error_message());
    exit(EXIT_FAILURE);
  }
  return result == FS_OK;
}

// The game

static void place_crate(FsTurn turn, void *model) {
  ok(fs_turn_place(turn, "crate", *(uint32_t *)model, (FsVec3){-4, 0.5, -6}, UPRIGHT, NULL));
}

static bool is_running(FsTurn turn, FsEntity entity, const char *timer) {
  double seconds;
  ok(fs_view_time_left(fs_turn_view(turn), entity, timer, &seconds));
  return seconds > 0;
}

static void start_dashes(FsTurn turn, void *user) {
  (void)user;
  FsEntity characters[PLAYERS], owner;
  size_t count;
  ok(fs_view_entities(fs_turn_view(turn), "character", characters, PLAYERS, &count));
  for (size_t i = 0; i < count && i < PLAYERS; i++) {
    FsEntity it = characters[i];
    FsValue down;
    ok(fs_view_owner(fs_turn_view(turn), it, &owner));
    if (ok(fs_turn_input(turn, owner, "DashButton.down", &down)) && down.as.flag &&
        !is_running(turn, it, "Dash.cooldown")) {
      ok(fs_turn_start_timer(turn, it, "Dash.rush", 0.25));
      ok(fs_turn_start_timer(turn, it, "Dash.cooldown", 2));
      ok(fs_turn_set(turn, it, "Character.motor", fs_integer(DASHING)));
      ok(fs_turn_emit(turn, it, "Dashed", &(FsNamedValue){"speed", fs_real(24)}, 1));
    }
  }
}

static void move_dasher(FsTurn turn, void *user) {
  (void)user;
  FsValue entity, aim;
  ok(fs_turn_argument(turn, "entity", &entity));
  ok(fs_turn_argument(turn, "aim", &aim));
  bool is_rushing = is_running(turn, (FsEntity)entity.as.integer, "Dash.rush");
  double speed = is_rushing ? 24 : 6;
  FsVec3 way = fs_aim_direction((FsAim){aim.as.aim.yaw, 0});
  ok(fs_turn_move_and_slide(turn, (FsVec3){way.x * speed, 0, way.z * speed}, NULL));
  if (!is_rushing) ok(fs_turn_release_motor(turn));
}

#define FIELD(called, holding) &FS_INIT(FsFieldDef, .name = called, .type = holding)

static FsGame make_game(uint32_t *crate) {
  FsGame game;
  ok(fs_game_create(&game));
  ok(fs_game_add_deathmatch(game));
  ok(fs_game_set(game, "deathmatch.home_spawns", fs_flag(true)));

  FsModelDef box =
      FS_INIT(FsModelDef, .shape = FS_SHAPE_BOX, .half_extents = {0.5, 0.5, 0.5}, .mass = 20);
  ok(fs_game_add_kind(game, "crate", FS_BASE_BODY, 0));
  ok(fs_game_add_model(game, &box, crate));

  ok(fs_game_add_field(game, "character", FIELD("Dash.rush", FS_FIELD_TIMER)));
  ok(fs_game_add_field(game, "character", FIELD("Dash.cooldown", FS_FIELD_TIMER)));
  ok(fs_game_add_input(game, FIELD("DashButton.down", FS_FIELD_FLAG)));
  ok(fs_game_add_event(game, "Dashed", FS_AUDIENCE_ALL));
  ok(fs_game_add_message_field(game, FIELD("Dashed.speed", FS_FIELD_REAL)));

  ok(fs_game_add_hooks(game, &FS_INIT(FsHooks, .user = crate, .started = place_crate,
                                      .before_movement = start_dashes, .motor = move_dasher)));
  return game;
}

static FsLevel make_level(void) {
  FsBuilder builder;
  FsLevel level;
  ok(fs_builder_create(&builder));
  ok(fs_builder_add_box(builder, (FsVec3){0, -0.5, 0}, (FsVec3){64, 0.5, 64}, UPRIGHT));
  ok(fs_builder_add_box(builder, (FsVec3){0, 1.5, -12}, (FsVec3){6, 1.5, 0.5}, UPRIGHT));
  ok(fs_builder_add_spawn(builder, (FsVec3){-4, 0, 0}, 0));
  ok(fs_builder_add_spawn(builder, (FsVec3){4, 0, 0}, 0));
  ok(fs_builder_build(builder, &level));
  ok(fs_builder_destroy(builder));
  return level;
}

// The players

// The first holds forward and the dash, and turns half a radian each second.
static void run(FsClient client, int frame, double now) {
  FsAim aim = {0.5 * (frame / FRAME_RATE), 0};
  ok(fs_client_set_input(client, "DashButton.down", fs_flag(frame >= FRAME_RATE)));
  ok(fs_client_update(client, now, &FS_INIT(FsControls, .forward = 1, .aim = aim)));
}

static bool find_eye(FsView view, FsEntity player, FsVec3 *eye) {
  FsValue character;
  return fs_view_get(view, player, "Player.viewpoint", &character) == FS_OK &&
         fs_view_eye(view, (FsEntity)character.as.integer, eye) == FS_OK;
}

// The second stands still, and twice a second fires from their eye at the first's, as drawn.
static void shoot(FsClient client, int frame, double now) {
  ok(fs_client_update(client, now, &FS_INIT(FsControls)));
  FsView view = fs_client_view(client);
  FsVec3 to, from;
  if (frame % (FRAME_RATE / 2) == 0 && find_eye(view, 1, &to) && find_eye(view, 2, &from)) {
    FsVec3 way = {to.x - from.x, to.y - from.y, to.z - from.z};
    ok(fs_client_fire(client, fs_aim_along(way), NULL));
  }
}

// The network

typedef struct {
  int arrival;
  FsEntity player;
  size_t length;
  uint8_t bytes[FS_MAX_PACKET];
} Packet;

enum { MOST_IN_FLIGHT = 64 };

typedef struct {
  Packet ring[MOST_IN_FLIGHT];
  unsigned sent, received;
} Link;

static Packet *blank(Link *link) { return &link->ring[link->sent % MOST_IN_FLIGHT]; }

static void post(Link *link, int frame) {
  blank(link)->arrival = frame + DELAY_FRAMES;
  link->sent++;
}

static Packet *arrived(Link *link, int frame) {
  Packet *next = &link->ring[link->received % MOST_IN_FLIGHT];
  if (link->received == link->sent || next->arrival > frame) return NULL;
  link->received++;
  return next;
}

static void play_frame(FsServer server, FsClient clients[PLAYERS], int frame) {
  static Link up, down;
  double now = (double)frame / FRAME_RATE;
  Packet *it;

  while ((it = arrived(&up, frame)))
    ok(fs_server_handle_packet(server, now, it->player, it->bytes, it->length));
  ok(fs_server_update(server, now, NULL));
  while (it = blank(&down),
         ok(fs_server_poll_packet(server, &it->player, it->bytes, FS_MAX_PACKET, &it->length)))
    post(&down, frame);

  while ((it = arrived(&down, frame)))
    ok(fs_client_handle_packet(clients[it->player - 1], now, it->bytes, it->length));
  run(clients[0], frame, now);
  shoot(clients[1], frame, now);
  for (FsEntity player = 1; player <= PLAYERS; player++) {
    it = blank(&up);
    it->player = player;
    if (ok(fs_client_poll_packet(clients[player - 1], now, it->bytes, FS_MAX_PACKET, &it->length)))
      post(&up, frame);
  }
}

int main(void) {
  uint32_t crate;
  FsGame game = make_game(&crate);
  FsLevel level = make_level();
  FsServer server;
  FsClient clients[PLAYERS];
  ok(fs_server_create(game, level, PLAYERS, &server));
  for (int seat = 0; seat < PLAYERS; seat++) {
    FsEntity player;
    ok(fs_server_join(server, &player));
    ok(fs_client_create(game, level, &clients[seat]));
  }

  for (int frame = 0; frame < FRAMES; frame++) play_frame(server, clients, frame);

  uint64_t hash;
  ok(fs_view_hash(fs_server_view(server), &hash));
  printf("%016" PRIx64 "\n", hash);

  for (int seat = 0; seat < PLAYERS; seat++) ok(fs_client_destroy(clients[seat]));
  ok(fs_server_destroy(server));
  ok(fs_level_destroy(level));
  ok(fs_game_destroy(game));
  return EXIT_SUCCESS;
}
